# Gathers the stories on energy from two papers: a mail each weekday morning, a feed, and XML for another program.
version: 1
title: Energy news
every: 15m
timezone: Europe/Vienna
keep: 30d

sources:
  # Put the papers' addresses in place of these saved pages.
  courier:
    wrapper: stories.elog
    pages: site/courier.html
    window: true
  gazette:
    wrapper: stories.elog
    pages: site/gazette.html
    window: true

stages:
  stories:
    union: [courier, gazette]
    label: paper
  energy:
    from: stories
    filter: title matches "(?i)solar|wind|grid"

deliver:
  digest:
    mail: reader@example.org
    smtp: ${PIPE_SMTP}
    cron: 0 7 * * 1-5
    on: [added, health]
    subject: '{{count}} new on energy'
    line: '{{title}} ({{paper}}) {{url}}'
  chat:
    webhook: ${PIPE_WEBHOOK}
    on: added
    body: { text: '{{text}}' }
    line: '{{title}} {{url}}'
  feed:
    atom: out/energy.atom
    on: added
    line: '{{title}}'
  newsroom:
    xml: out/energy.xml
    template: |
      <stories count="{{count}}">{{#records}}
        <story paper="{{paper}}" href="{{url}}">{{title}}</story>{{/records}}
      </stories>
