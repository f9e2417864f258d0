greetings:
  - Hey! ✨ Thanks for reaching out to {business}. Let's make it happen.
  - With pleasure! I'll walk you through it step by step.
  - You've come to the right place! 🙌
  - Good afternoon! I'm the virtual assistant at {business}, and I can arrange your {booking} right here in the chat.
  - Happy to! This will be quick, I promise.
fillers:
  [
    "Brilliant, cheers!",
    Fantastic — that's saved.,
    "Okay, got that down. ✍️",
    Much appreciated.,
    "Excellent, nearly finished!",
    That's really helpful.,
  ]
asides:
  - "💡 *Tip: our front desk answers from 8am to 6pm on 0161 496 0123.*"
  - We open at 8:30 every weekday.
  - Prefer WhatsApp? We're on +44 7700 900999.
  - There's no charge today, and a £15 fee only applies to no-shows.
  - Don't worry, you can change the date or time later.
  - Our privacy policy is at [example.net/privacy](https://example.net/privacy).
connectors: ["While we're at it:", "Secondly:", "Plus —"]
acknowledgements:
  name: ["Lovely to meet you, {firstName}! 🌟", "{name} — what a great name.", "Right, that's down for {name}."]
  phone: ["{phone} is now on file.", "Cheers, any reminders will go to {phone}.", "Number saved. 📱"]
  email: ["{email} is on file now.", "Keep an eye on {email} for updates."]
  orderId: ["I can see {orderId} here, delivered on 2 January.", "Order {orderId} has been located ✔️"]
  date: ["{date} is looking pretty open.", "Pencilling in {date}. 🗓️", "You're in luck with {date}!"]
  time: ["I've pencilled you in for {time}.", "{time} is yours for the next 10 minutes ⏳", "Okay, {time}."]
  partySize: ["We can certainly fit {partySize}.", "That's {partySize} people in total."]
  nights: ["That makes it {nights} nights.", "Okay, I'm looking at {nights} nights."]
  extra: ["Good to know!", "{extra} — understood."]
questions:
  name:
    - First things first, what should I call you?
    - Under what name shall I save this?
    - Mind sharing your **full name**?
    - Whose name goes on the {booking}?
    - Go ahead and type your name as you'd like it to appear.
    - I don't think I caught your name yet?
  phone:
    - Which mobile number can we text if plans change?
    - Drop your **phone number** below, including the country code.
    - How can we get hold of you by phone?
    - Next, a telephone number would be great.
    - Do you have a contact number I could add to the {booking}?
  email:
    - What's a good email for you?
    - I'd love to send you a confirmation — what **email address** should I use?
    - Pop in your email and I'll send everything over.
    - And your e-mail?
  orderId:
    - Have you got the order number to hand? It's printed on the packing slip.
    - Which **order** is this about? The order ID is all I need.
    - To look up your purchase, I'll need the order reference.
  date:
    - What date are you hoping for?
    - Any particular **day** you're leaning towards?
    - Tell me the date you'd like and I'll check the calendar.
    - Which day shall I look at? We're open all week.
  time:
    - Around what time were you hoping for?
    - What **time slot** would be ideal?
    - Morning, afternoon or evening — what time's best?
    - Let me know the hour that works for you.
  partySize:
    - How big is your group?
    - And that's for how many **people** in total, children included?
    - What's the headcount?
    - How many should we expect?
  nights:
    - How many nights are we talking? 🌙
    - What's the **length of your stay**?
    - How long will you be with us?
nouns:
  name: [your first and last name, "a name to put it under"]
  phone: [your mobile, a number we can text]
  email: [a good email, your e-mail]
  orderId: [the order reference, the number of your order]
  date: [which day you'd like, the date you're after]
  time: [what time you'd like, your ideal time]
  partySize: [your group size, how many will be in your party]
  nights: [the length of your stay, how many nights you need]
labels:
  name: [Your name, Booked under, Customer]
  phone: [Tel, Mobile number, Best contact number]
  email: [E-mail, Your email]
  orderId: ["Order #", Order reference]
  date: [Day, Requested date]
  time: [Start time, Time slot]
  partySize: [People, Group size, No. of guests]
  nights: [Length of stay (nights), No. of nights]
joined:
  - Would you mind telling me {nouns}?
  - All that's missing is {nouns}.
  - Next, could I grab {nouns}? 🙏
  - If you can give me {nouns}, I'll do the rest.
  - I'm going to need {nouns} to move forward.
forms:
  - "To lock this in, send me:\n\n{rows}"
  - "Here's what I still need from you 👇\n\n{rows}\n\nNo rush!"
  - "**Next step: your details**\n\nKindly fill these in:\n\n{rows}"
  - "A couple more things and we're done:\n\n{rows}\n\nAs soon as I hear back, I'll check availability."
offers:
  - "I checked the diary for {date} and these are free:\n\n{rows}\n\nWhat's your pick?"
  - "{slots} are all open that day. Fancy any of them?"
  - "Our 8:00 has just gone, unfortunately, but I could do {choices}. What do you think?"
  - "**Available times** ⏰\n\n{rows}\n\nReply with the time you want."
  - You've got a choice of {choices} on {date}. Let me know what suits!
cardOffers:
  - These times are up for grabs on {date} ⬇️
  - Select a slot to continue.
  - Take a look at what's free and tell me your favourite!
summaries:
  - "Quick recap before I book:\n\n{rows}\n\nAll good?"
  - "## Your {booking}\n\n{rows}\n\nHappy for me to lock this in?"
  - "I have {sentence}. Have I got that right?"
  - "Here's what I've got so far 📋\n\n{rows}\n\nGive me a thumbs up and I'll submit it, or let me know if anything's off."
  - "To recap, that's {sentence}. Ready to confirm?"
  - "Nothing is booked yet. Could you double-check these details?\n\n{rows}"
apologies:
  [
    "Oops, my mistake! Fixed.",
    Good spot — I've amended that.,
    "You're absolutely right, and I apologise for the mix-up.",
  ]
retries:
  [
    "Oops, something went wrong saving that.",
    "Forgive me, I seem to have missed part of your message.",
    "Bear with me, our system dropped that one.",
  ]
done:
  - And that's it — you're in the diary! 🥳
  - "✅ **Confirmed!**\n\n{rows}"
  - "Success! I've locked in your {booking} for {date}."
  - Your {booking} went through, {firstName}. A confirmation is on its way.
  - That's all sorted for you. Confirmation code 7H2K9.
closings:
  - Anything else on your mind?
  - Take care, and see you soon! 👋
  - Would you like me to send you a reminder the day before?
  - If anything changes, just message me here.
businesses:
  clinic:
    words: { business: Elm Street Clinic, booking: visit }
    ask: Can I see a doctor sometime soon?
    answer: { when: [insur], say: I pay privately }
    questions:
      name: [Who is the appointment for? Full name please.]
      extra: [Will you be using insurance for this visit?, Who's your **insurance provider**?]
    nouns: { extra: [your insurance provider] }
    labels: { name: [Patient name], extra: [Insurance] }
    sentences: ["{name} seeing Dr. Helen Carter on {date} at {time}, reachable on {phone}"]
    done: ["Dr. Helen Carter is expecting you on {date} at {time}. 🩺"]
  salon:
    words: { business: Velvet Hair Co., booking: booking }
    ask: I need to get my hair done.
    answer: { when: [stylist], say: Anyone is fine }
    questions:
      extra: [Do you have a favourite stylist?, Is there a **stylist** you'd like to see?]
    nouns: { extra: [which stylist you'd like] }
    labels: { extra: [Stylist] }
    sentences: ["a 45-minute session (£38) for {name} at {time} on {date}, with texts going to {phone}"]
    done: ["Your chair is reserved for {time}. Can't wait to see you! ✂️"]
  restaurant:
    words: { business: Casa Verde, booking: table }
    ask: Do you have a table free? I'd like to book one.
    answer: { when: [indoor, terrace, seating], say: Indoors }
    questions:
      time: [What time would you like to eat?]
      extra: [Would you rather sit indoors or on the terrace?, Any seating preference?]
    nouns: { extra: [your seating preference] }
    labels: { extra: [Seating] }
    sentences: ["a party of {partySize} at {time} on {date}, in the name of {name} ({phone})"]
    done: ["We've saved you a table for {partySize} on {date}. Bon appétit!"]
  hotel:
    words: { business: Seaview Lodge, booking: stay }
    ask: Hello, I'm looking to book a stay.
    answer: { when: [breakfast], say: Room only }
    questions:
      date: [When does your trip start?, Which day do you plan to check in?]
      extra: [Would you like to add breakfast for £12 a day?, Shall I include **breakfast**?]
    nouns: { date: [your arrival date], extra: [whether you'd like breakfast] }
    labels: { date: [Arrival], extra: [Breakfast] }
    sentences: ["{partySize} adults arriving {date} for {nights} nights, lead guest {name}, confirmation to {email}"]
    done: ["We look forward to welcoming you on {date}. Your booking number is 55120."]
  shop:
    words: { business: Parcel & Pine, booking: return }
    ask: How do I send an item back? I want to start a return.
    answer: { when: [refund, store credit], say: A refund }
    questions:
      date: [What day will someone be home for the collection?]
      extra: [Would you prefer a refund or store credit?, Should I arrange a **refund** or an exchange?]
    nouns: { date: [a collection day], extra: [whether you want a refund or an exchange] }
    labels: { date: [Collection date], extra: [Refund or exchange] }
    sentences: ["order {orderId} going back on {date}, customer {name}, {phone}, {email}"]
    done: ["Collection is arranged for {date}, and I've emailed you the label. 📦"]
