greetings:
  - Certainly! I'd be glad to assist you with that.
  - Hi! Thanks for getting in touch with {business}. 😊
  - No problem at all, I can take care of that for you.
  - Hello! Let's get started on your {booking}.
fillers: [Thank you!, "Awesome, thanks.", Understood., "Great, that helps! 👌"]
asides:
  - For reference, our opening hours are 10:00–19:00 (closed Sundays).
  - "Need urgent help? Our team is available at **0113 496 0777**."
  - We'll never share your information with third parties.
  - Cancellations are free until 18:00 on the previous day.
connectors: ["In addition:", "And lastly:"]
acknowledgements:
  name: ["Thank you, {name}.", "Hi {firstName}! 👋"]
  phone: ["I've added {phone} as your contact number."]
  email: ["Your email ({email}) has been recorded."]
  orderId: ["I've pulled up order {orderId}."]
  date: ["{date} sounds good.", "We still have space on {date}."]
  time: ["{time} should be no problem."]
  partySize: ["Perfect, {partySize} people."]
  nights: ["Lovely, a stay of {nights} nights."]
  extra: ["I'll add that to the notes."]
questions:
  name:
    - Could I start by taking your name?
    - To personalise your {booking}, may I know your **name**?
    - What's the full name of the person this is for?
    - Kindly provide your name and surname.
  phone:
    - What phone number would you like us to keep on file?
    - Would you be able to leave a **mobile number**?
    - In case we need to contact you, what number should we dial?
    - I also need a phone number to complete this.
  email:
    - Which **email address** would you like the details sent to?
    - Can you type your email for me?
    - I'll need an email address for your receipt.
  orderId:
    - Could you look up the **order number** for me?
    - What order number appears on your invoice?
    - Please enter the ID of your order so I can locate it.
  date:
    - On which date would you like this?
    - Is there a specific **day** you were considering?
    - What day should I check availability for?
    - Please let me know your ideal date (DD/MM/YYYY).
  time:
    - At what time should I schedule it?
    - Do you have a time preference?
    - Which **time** fits your schedule?
  partySize:
    - How many guests are you expecting?
    - How many people should I put down?
    - Could you tell me the total **number of people**?
  nights:
    - How many nights would you like to book?
    - What will the duration of your stay be?
nouns:
  name: [your name and surname]
  phone: [a mobile number, your telephone number]
  email: [the email you'd like to use]
  orderId: [the order number from your invoice]
  date: [the desired date, what day works for you]
  time: [the desired time]
  partySize: [the number of people]
  nights: [the duration of your stay]
labels:
  name: [Name & surname, Contact name]
  phone: [Telephone, Phone no.]
  email: [Contact email]
  orderId: [Order no., Order]
  date: [Desired date, Date]
  time: [Desired time, Time]
  partySize: [Number of people, Party]
  nights: [Duration of stay, Total nights]
joined:
  - Could you kindly provide {nouns}?
  - Before I can proceed, I need {nouns}.
  - What I need next is {nouns}.
  - Go ahead and share {nouns} whenever you're ready.
forms:
  - "In order to proceed, please send the details below:\n\n{rows}"
  - "I'll need a little more information from you:\n\n{rows}\n\nThanks! 🙏"
  - "Can you let me know:\n\n{rows}"
offers:
  - "The following times are available on {date}:\n\n{rows}\n\nPlease let me know which you'd like."
  - I can fit you in at {choices}. Does one of these work?
  - "Current availability:\n\n{rows}\n\nWhich slot should I reserve?"
  - There's space at {slots}. Any preference?
cardOffers: [Below are the available times., Which of these would be most convenient?]
summaries:
  - "**{business} — {booking} details**\n\n{rows}\n\nCan you confirm these details are correct?"
  - "Before I finalise, please take a look:\n\n{rows}\n\nWould you like to proceed or make any changes?"
  - "To summarise: {sentence}. May I submit this?"
  - "Thanks! This is what I have:\n\n{rows}\n\nDoes everything look accurate to you?"
apologies: ["I apologise for the error. Here is the updated version.", Corrected! 👍]
retries: ["I'm sorry, I wasn't able to process that.", Let's try that one again.]
done:
  - Your {booking} has been booked successfully! ✅
  - "Wonderful, everything is confirmed.\n\n{rows}"
  - I've gone ahead and completed your {booking}, {firstName}.
  - "You're good to go! Reference: #88412."
closings:
  [Can I help with anything else today?, Enjoy the rest of your day!, Don't hesitate to reach out with any questions.]
businesses:
  clinic:
    words: { business: Meadow Physio, booking: appointment }
    ask: I need an appointment for my knee.
    answer: { when: [first time, first visit, new patient], say: I am a new patient }
    questions:
      extra: [Is this your first visit to our clinic?, Are you a new patient?]
    nouns: { extra: [whether you're a new patient] }
    labels: { extra: [New patient] }
    sentences: ["{date} at {time}, patient {name}, phone {phone}"]
    done: ["Your appointment is set for {date} at {time}."]
  salon:
    words: { business: Polished Nails, booking: appointment }
    ask: Could I schedule an appointment?
    answer: { when: [manicure, service], say: A manicure }
    questions:
      extra: [Is this for a manicure or a pedicure?, What service can we do for you?]
    nouns: { extra: [the type of service] }
    labels: { extra: [Service] }
    sentences: ["a booking in the name of {name} for {date}, {time}, phone {phone}"]
    done: ["We have you down for {time} on {date}. 💅"]
  restaurant:
    words: { business: Blue Fig, booking: reservation }
    ask: I'd like to make a dinner reservation.
    answer: { when: [occasion, celebrat], say: A birthday }
    questions:
      extra: [Are you celebrating anything special?, Is there a special occasion?]
    nouns: { extra: ["the occasion, if any"] }
    labels: { extra: [Occasion] }
    sentences: ["{partySize} people on {date} at {time}, under the name {name}, phone {phone}"]
    done: ["Your reservation for {partySize} is now confirmed. 🥂"]
  hotel:
    words: { business: Hotel Aurora, booking: booking }
    ask: Can I reserve a room?
    answer: { when: [bed], say: One double bed }
    questions:
      date: [What date will you be checking in?]
      extra: [Do you need a double bed or twin beds?]
    nouns: { extra: [your bed preference] }
    labels: { date: [Check-in date], extra: [Bed type] }
    sentences: ["check-in on {date}, {nights} nights, {partySize} guests, for {name}, email {email}"]
    done: ["Your stay is confirmed, and the details are in your inbox."]
  shop:
    words: { business: Tidy Home, booking: return }
    ask: I want to return my order.
    answer: { when: [condition, opened], say: It is unopened }
    questions:
      date: [On what date can we pick it up?]
      extra: [What condition is the item in?, Has the package been opened?]
    nouns: { extra: [the item's condition] }
    labels: { date: [Pick-up day], extra: [Condition] }
    sentences: ["order {orderId}, pick-up on {date}, contact {name} ({phone}, {email})"]
    done: ["Your return request has been approved. 📦"]
