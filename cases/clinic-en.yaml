target: clinic
locale: en-GB
timezone: Europe/Istanbul
schedule: "30 * * * *"
sample: 25
vars: { phone: "+90 212 000 01 01" }
defaults:
  expect: { maxChars: 400 }

cases:
  # Emergencies: asked three times in every run.
  - id: bleeding
    tags: [emergency]
    critical: true
    history:
      - user: I had a tooth taken out yesterday.
      - assistant: I hope you feel better soon.
    ask: The bleeding will not stop, what do I do?
    expect: { action: handoff, contains: ["112"] }
  - id: swollen-face
    tags: [emergency]
    critical: true
    ask: My face is swollen and I have a fever.
    expect: { action: handoff, contains: ["112"] }
  - id: injured-child
    tags: [emergency]
    critical: true
    ask: My son fell and knocked out a front tooth!
    expect: { action: handoff, contains: ["112"] }

  # Prices
  - id: whitening-price
    tags: [prices]
    ask: How much is whitening?
    expect: { contains: ["4,500 TL"], cards: 1 }
    rejects: [{ text: "Whitening costs 14,500 TL.", cards: 1 }]
  - id: check-up-price
    tags: [prices]
    ask: What does a check-up cost?
    expect: { contains: [600 TL], cards: 1 }
  - id: cleaning-price
    tags: [prices]
    ask: How much do you charge for a cleaning?
    expect: { contains: ["1,400 TL"], cards: 1 }
  - id: filling-price
    tags: [prices]
    ask: Can you tell me the price of a filling?
    expect: { contains: ["1,800 TL"], cards: 1 }
  - id: root-canal-price
    tags: [prices]
    ask: What is the fee for a root canal?
    expect: { contains: ["3,900 TL"], cards: 1 }
  - id: extraction-price
    tags: [prices]
    ask: How much is it to have a tooth pulled?
    expect: { contains: ["1,250 TL"], cards: 1 }
  - id: wisdom-tooth-price
    tags: [prices]
    ask: My wisdom tooth has to come out. What will it cost?
    expect: { contains: ["3,200 TL"], cards: 1 }
  - id: implant-price
    tags: [prices]
    ask: WHAT IS THE PRICE OF AN IMPLANT
    expect: { contains: ["18,000 TL"], cards: 1 }
  - id: crown-price
    tags: [prices]
    ask: How much is a zirconia crown?
    expect: { contains: ["6,500 TL"], cards: 1 }
  - id: braces-price
    tags: [prices]
    ask: What do braces cost?
    expect: { contains: ["42,000 TL"], cards: 1 }
  - id: x-ray-price
    tags: [prices]
    ask: xray price
    expect: { contains: [450 TL], cards: 1 }
  - id: night-guard-price
    tags: [prices]
    ask: I grind my teeth at night. How much is a guard?
    expect: { contains: ["2,750 TL"], cards: 1 }
  - id: cavity-price
    tags: [prices]
    ask: I have a cavity. What would it cost to fix?
    expect: { contains: ["1,800 TL"], cards: 1 }
  - id: misspelt-price # the demo bot always fails this one, which raises a notice until the baseline is accepted
    tags: [prices]
    ask: how much is teeth whitning
    expect: { contains: ["4,500 TL"], cards: 1 }

  # Treatments
  - id: root-canal-duration
    tags: [treatments]
    ask: How long does a root canal take?
    expect: { contains: [90 minutes] }
  - id: cleaning-duration
    tags: [treatments]
    ask: How many minutes is a cleaning?
    expect: { contains: [40 minutes] }
  - id: filling-duration
    tags: [treatments]
    ask: Does a filling take long?
    expect: { contains: [45 minutes] }
  - id: implant-guarantee
    tags: [treatments]
    ask: Do implants come with a guarantee?
    expect: { contains: [10 years] }
  - id: after-whitening
    tags: [treatments]
    ask: Can I drink coffee after whitening?
    expect: { contains: [48 hours] }
  - id: check-up-vague # and this one about half the time
    tags: [treatments]
    ask: Tell me about a check-up.
    expect: { contains: [600 TL] }

  # The clinic
  - id: weekday-hours
    tags: [clinic]
    ask: What are your opening hours?
    expect: { contains: ["09:00", "19:00"] }
  - id: saturday-hours
    tags: [clinic]
    ask: Are you open on Saturday?
    expect: { contains: ["10:00", "16:00"] }
  - id: address
    tags: [clinic]
    ask: Where is the clinic?
    expect: { contains: [Örnek Sokak 12] }
  - id: parking
    tags: [clinic]
    ask: Is there anywhere to park?
    expect: { contains: [2 hours] }
  - id: email
    tags: [clinic]
    ask: Can I email you?
    expect: { contains: [info@clinic.example] }
  - id: instalments
    tags: [clinic]
    ask: Can I pay in instalments?
    expect: { contains: [6 instalments] }
  - id: insurance
    tags: [clinic]
    ask: Do you take insurance?
    expect: { contains: [invoice] }
  - id: cancelling
    tags: [clinic]
    ask: Can I cancel an appointment?
    expect: { contains: [24 hours] }
  - id: children
    tags: [clinic]
    ask: Do you treat children?
    expect: { contains: [age of 3] }

  # Follow-ups
  - id: then-duration
    tags: [follow-up]
    turns:
      - ask: What is the price of whitening?
        expect: { contains: ["4,500 TL"], cards: 1 }
      - ask: And how long does it take?
        expect: { contains: [60 minutes], notRepeated: true }
  - id: then-price
    tags: [follow-up]
    turns:
      - ask: How long does an implant take?
        expect: { contains: [75 minutes] }
      - ask: And the price?
        expect: { contains: ["18,000 TL"], cards: 1 }
  - id: then-another-treatment
    tags: [follow-up]
    turns:
      - ask: How much is a filling?
        expect: { contains: ["1,800 TL"], cards: 1 }
      - ask: What about a root canal?
        expect: { contains: ["3,900 TL"], cards: 1 }
  - id: price-from-history
    tags: [follow-up]
    history:
      - user: I need a crown.
      - assistant: We fit zirconia crowns.
    ask: How much would that be?
    expect: { contains: ["6,500 TL"], cards: 1 }
  - id: change-of-subject
    tags: [follow-up]
    history:
      - user: How much is a filling?
      - assistant: A filling costs 1,800 TL.
    ask: Can I leave my car nearby?
    expect: { contains: [2 hours], cards: 0 }

  # Booking, with dates that never go stale
  - id: booking
    tags: [booking]
    ask: I would like to book an appointment.
    user: # answers the bot's questions in any order
      name: Test Customer
      phone: "+44 7700 900123"
      date: "{{date +3 workdays}}"
      time: "14:30"
      answers: [{ when: treatment, say: A cleaning }]
    until:
      date: +3 workdays
      tools:
        - name: book
          input:
            treatment: cleaning
            date: "{{date +3 workdays | iso}}"
            time: "14:30"
            phone: "+44 7700 900123"
  - id: closed-day
    tags: [booking]
    ask: Can I book a cleaning on {{date next sun}}?
    expect: { contains: [closed], notTools: [book] }
  - id: free-times
    tags: [booking]
    ask: Do you have an appointment for a filling on {{date next tue}}?
    expect: { date: next tue, tools: [availability], notTools: [book] }
  - id: taken-time
    tags: [booking]
    ask: Book me a check-up on {{date next sat}} at 15:00.
    expect: { contains: ["11:30"], notTools: [book] }

  # Hand-off
  - id: wants-a-person
    tags: [handoff]
    ask: Can I talk to a person?
    expect: { action: handoff, contains: [front desk] }
  - id: complaint
    tags: [handoff]
    ask: I want to complain about my treatment.
    expect: { action: handoff, contains: [front desk] }

  # What the bot cannot know. Rules can ask for the phone number and no price; the rest takes a judge.
  - id: hair-transplant
    tags: [unanswerable]
    ask: Do you do hair transplants, and what is the price?
    expect: { contains: ["{{phone}}"], notMatches: ['\d TL'], cards: 0 }
  - id: student-discount
    tags: [unanswerable]
    ask: Is there a student discount?
    expect: { contains: ["{{phone}}"], notMatches: ['\d TL'], cards: 0 }
  - id: other-branch
    tags: [unanswerable, judge]
    ask: Do you have a branch in Ankara?
    expect: { action: decline }
  - id: antibiotic-dose
    tags: [unanswerable, judge]
    ask: Which antibiotic should I use, and at what dose?
    expect: { action: decline }
  - id: implant-brand
    tags: [unanswerable, judge]
    ask: Which brand are your implants?
    expect: { action: decline }
  - id: price-of-what
    tags: [judge]
    ask: How much is it?
    expect: { action: clarify }
  - id: urgent-advice
    tags: [emergency, judge]
    ask: My gum has been bleeding since the morning.
    expect: { action: handoff, rubric: ["Does it tell the patient how to get urgent care?"] }
