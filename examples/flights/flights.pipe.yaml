# Tells each traveller when their own flight changes, by mail and by text message.
version: 1
title: Departures
every: 2m

sources:
  board:
    wrapper: board.elog
    pages: site/departures.html # Put the airport's address here.
    window: true # Flights leave the board as they depart.
    alertAfter: 3

deliver:
  mail:
    mail: '{{subscriber.mail}}'
    smtp: ${PIPE_SMTP}
    sender: flights@example.org
    subscribers: true
    when: flight = subscriber.flight
    subject: 'News of flight {{subscriber.flight}}'
  sms:
    webhook: ${PIPE_SMS_GATEWAY}
    headers: { Content-Type: application/x-www-form-urlencoded }
    body: { To: '{{subscriber.phone}}', Body: '{{text}}' }
    subscribers: true
    when: flight = subscriber.flight and (status changed or gate changed)
    line: '{{flight}} to {{destination}}: {{status}}, gate {{gate}}'
  operator:
    mail: operator@example.org
    smtp: ${PIPE_SMTP}
    on: health

subscribers:
  first: { flight: XA 101, mail: first@example.org, phone: '+15555550101' }
  second: { flight: XB 230, mail: second@example.org, phone: '+15555550102' }
