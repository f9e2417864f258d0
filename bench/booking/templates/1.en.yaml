greetings:
  - Hi there! 👋 I'd be happy to help with your {booking}.
  - Of course! Let's get that sorted for you.
  - Welcome to {business}! I can definitely help you with that. 😊
  - Absolutely, I can set that up. It only takes a minute.
  - Hello, and thanks for contacting {business}!
  - Sure thing — let's get your {booking} booked in.
fillers:
  [
    Great!,
    "Perfect, thank you.",
    Got it 👍,
    Thanks for that!,
    "Wonderful, we're almost there.",
    Noted.,
    "Lovely, I've made a note of that.",
  ]
asides:
  - We're open Monday to Saturday, 9:00 to 20:00.
  - If you'd rather speak to someone, you can call us on 020 7946 0958.
  - Just so you know, changes are free up to 24 hours in advance.
  - (Your details are only used for this {booking}.)
  - You can also email us at hello@example.net any time.
  - Please note that we're closed on 25 December.
connectors: [Also —, "And one more thing:", "Oh, and:"]
acknowledgements:
  name: ["Thanks, {firstName}!", "Nice to meet you, {name}. 😊", "I've put the {booking} under the name {name}."]
  phone:
    [
      "I've saved your number as {phone}.",
      "Thanks, we'll use {phone} if we need to reach you.",
      "Got your phone number ✅",
    ]
  email: ["We'll send the confirmation to {email}.", "Thanks, I have your email as {email}."]
  orderId: ["I found order {orderId} 📦", "Thanks! Order {orderId} is eligible for a return."]
  date: ["{date} works!", "Great, I've noted {date}.", "Good news, we have availability on {date}. 🎉"]
  time: ["{time} it is!", "I'm holding {time} for you.", "Great choice, {time} is available."]
  partySize: ["A party of {partySize}, lovely.", "{partySize} guests, noted!"]
  nights: ["{nights} nights, got it.", "A {nights}-night stay sounds lovely."]
  extra: ["Thanks for letting me know.", "Noted: {extra}."]
questions:
  name:
    - May I have your full name, please?
    - What name should I put the {booking} under?
    - Who am I speaking with?
    - Could you tell me your **first and last name**?
    - I'll just need your name.
    - Who should I make the {booking} for?
  phone:
    - What's the best number to reach you on?
    - Could you share a **phone number** in case anything changes?
    - Please give me a mobile number so we can text you a reminder the day before.
    - What's your contact number? 📞
    - Is there a number where we can call you?
  email:
    - What's your email address?
    - Which email should I send the confirmation to?
    - Please share your **e-mail** so I can send over the details.
    - Where should we email your confirmation?
  orderId:
    - What's your order number? You'll find it in your confirmation email.
    - Could you give me the **order ID** (e.g. ORD-12345)?
    - Please send me the reference number of the order you'd like to return.
  date:
    - What day works best for you?
    - Which **date** did you have in mind?
    - Do you have a preferred date? 📅
    - Just let me know which day suits you.
  time:
    - What time would you like?
    - Is there a particular **time** that suits you best?
    - What time of day were you thinking?
    - Roughly what time should we expect you?
  partySize:
    - How many people will be joining?
    - How many **guests** should I book for?
    - How many of you will there be?
    - What's the size of your party?
  nights:
    - How many nights will you be staying?
    - How long would you like to stay with us?
    - For how many **nights** do you need the room?
nouns:
  name: [your full name, your name, "the name for the {booking}"]
  phone: [a contact number, your phone number, the best number to reach you]
  email: [your email address, an email for the confirmation]
  orderId: [your order number, the order ID]
  date: [your preferred date, the day you have in mind]
  time: [your preferred time, a time that suits you]
  partySize: [the number of guests, how many people are coming]
  nights: [the number of nights, how many nights you're staying]
labels:
  name: [Name, Full name]
  phone: [Phone, Phone number, Contact number, Mobile]
  email: [Email, Email address]
  orderId: [Order number, Order ID]
  date: [Date, Preferred date]
  time: [Time, Preferred time]
  partySize: [Guests, Number of guests, Party size]
  nights: [Nights, Number of nights]
joined:
  - Could you please share {nouns}?
  - To continue, I'll need {nouns}.
  - Can I get {nouns}, please?
  - Just send me {nouns} and I'll take care of the rest!
  - Please let me know {nouns}. 😊
forms:
  - "I just need a few details:\n\n{rows}"
  - "Please provide the following:\n\n{rows}\n\nOnce I have these, I'll get your {booking} confirmed right away."
  - "Could you help me with these?\n\n{rows}"
  - "### A few quick questions\n\n{rows}\n\nFeel free to answer in one message!"
offers:
  - "On {date} we have {slots} available. Which would you prefer?"
  - "Here are the open slots for {date}:\n\n{rows}\n\nWhich one works best for you?"
  - Would {choices} work for you?
  - "I can offer you these times:\n\n{rows}\n\nJust pick one and I'll hold it for you."
  - We still have openings at {slots}. Do any of those suit you?
cardOffers:
  - Here's what's available on {date}. Tap the one you'd like 👇
  - Please choose one of the times below.
  - I found a few options. Which do you prefer?
summaries:
  - "Here's a summary of your {booking}:\n\n{rows}\n\nShall I go ahead and confirm it?"
  - "Let me make sure I have everything right:\n\n{rows}\n\nIs that all correct?"
  - "Just to confirm: {sentence}. Does that look right?"
  - "**Please review your details**\n\n{rows}\n\nReply **yes** to confirm, or tell me what you'd like to change."
  - "So that's {sentence}. Would you like me to book it?"
  - "Almost done! ✨\n\n{rows}\n\nIf everything looks good, I'll finalize the {booking}. Okay to proceed?"
apologies: ["Sorry about that, I've corrected it.", Thanks for catching that! 🙏, My apologies — that's updated now.]
retries:
  [
    "Sorry, I didn't quite catch that.",
    "Hmm, that didn't come through on my end.",
    "Apologies, I need to ask once more.",
  ]
done:
  - Your {booking} is confirmed! 🎉
  - "You're all set, {firstName}! ✅\n\n{rows}"
  - Done! I've booked that for {date}.
  - All booked. Your reference is **BK-20931**.
  - Great news, your {booking} has been successfully created.
closings:
  - Is there anything else I can help you with?
  - Have a wonderful day! 😊
  - Let me know if you need anything else.
  - Thanks for choosing {business}!
businesses:
  clinic:
    words: { business: Harbour Dental, booking: appointment }
    ask: I'd like to book an appointment.
    answer: { when: [date of birth, born], say: "12/03/1990" }
    questions:
      name: [What is the patient's name?]
      date: [What day would you like to see the dentist?]
      extra:
        [What's your date of birth?, Could you confirm your **date of birth** for our records?, When were you born?]
    nouns: { extra: [your date of birth] }
    labels: { name: [Patient], extra: [Date of birth] }
    sentences: ["an appointment for {name} on {date} at {time}, and we'll reach you on {phone}"]
    done: ["The dentist will see you on {date} at {time}. Please arrive 10 minutes early."]
  salon:
    words: { business: Studio Nine, booking: appointment }
    ask: Hi, can I make an appointment?
    answer: { when: [service, treatment], say: A haircut }
    questions:
      date: [Which day would you like to come in?]
      extra: [Which service are you after?, "What treatment would you like: a cut, colour or blow-dry?"]
    nouns: { extra: [the service you'd like] }
    labels: { extra: [Service] }
    sentences: ["{name} ({phone}), {date} at {time}"]
    done: ["You're booked in with Mia on {date} at {time} 💇"]
  restaurant:
    words: { business: Olive & Thyme, booking: reservation }
    ask: I want to reserve a table.
    answer: { when: [allerg, dietary], say: No allergies }
    questions:
      date: [Which day would you like to dine with us?]
      partySize: [A table for how many?]
      extra: [Does anyone in your party have any allergies?, Any dietary requirements we should know about?]
    nouns: { extra: [any dietary requirements] }
    labels: { extra: [Allergies] }
    sentences: ["a table for {partySize} on {date} at {time} under {name}, contact number {phone}"]
    done: ["Your table for {partySize} is reserved. 🍽️"]
  hotel:
    words: { business: The Linden Hotel, booking: reservation }
    ask: I need a room, please.
    answer: { when: [room type, type of room, kind of room], say: A double room }
    questions:
      date: [What's your check-in date?, When will you be arriving?]
      extra: [Which room type would you prefer?, What kind of room are you looking for?]
    nouns: { date: [your check-in date], extra: [your preferred room type] }
    labels: { date: [Check-in], extra: [Room type] }
    sentences: ["{nights} nights from {date} for {partySize} guests, under {name} ({email})"]
    done: ["Your room is booked! Check-in is from 15:00 on {date}. 🏨"]
  shop:
    words: { business: Northwind Outfitters, booking: return }
    ask: I'd like to return something I bought.
    answer: { when: [reason, why], say: It is too small }
    questions:
      date: [Which day should the courier collect the parcel?]
      extra: [What's the reason for the return?, May I ask why you're sending it back?]
    nouns: { date: [a pickup date], extra: [the reason for the return] }
    labels: { date: [Pickup date], extra: [Reason] }
    sentences: ["a return of order {orderId} for {name} ({email}, {phone}), collected on {date}"]
    done: ["I've opened the return for order {orderId}. Your refund will arrive within 5 business days."]
