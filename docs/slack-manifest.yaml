# A Slack app for Mihenk. Replace mihenk.example with your Worker's address in both places.
display_information:
  name: Mihenk
  description: Tells on-call when the chatbot really got worse.
features:
  bot_user:
    display_name: Mihenk
  slash_commands:
    - command: /mihenk
      url: https://mihenk.example/slack/commands
      description: Run a suite, see its status or silence its alerts
      usage_hint: run SUITE | status [SUITE] | silence SUITE [KIND] 2h REASON
      should_escape: false
oauth_config:
  scopes:
    bot:
      - commands
      - incoming-webhook
settings:
  interactivity:
    is_enabled: true
    request_url: https://mihenk.example/slack/actions
