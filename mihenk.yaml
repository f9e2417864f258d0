# The dental clinic that `mihenk demo` monitors. Its suites are in cases/.
# While the demo runs, it prints the address to use here:
#   CLINIC_BOT_URL=http://127.0.0.1:PORT/chat mihenk run --tag prices
targets:
  clinic:
    type: http
    url: ${CLINIC_BOT_URL}
    body: { message: "{{message}}", history: "{{history}}", session: "{{session}}" }
    reply:
      text: $.answer
      evidence: $.sources[*]
      tools: $.tools[*]
      cards: $.cards[*]
      handoff: $.handoff
    knowledge:
      - The clinic's phone number is +90 212 000 01 01.
    timeout: 10s
    concurrency: 4
    testMode: true # the demo bot books nothing real and calls no staff

# Cases tagged "judge" are errors without a judge. `mihenk demo --judge` adds one itself.
# judge:
#   type: gemini
#   model: gemini-3.5-flash-lite
#   apiKey: ${GEMINI_API_KEY}

notify:
  - type: slack
    url: ${SLACK_WEBHOOK_URL}
    mention: "<!here>"
