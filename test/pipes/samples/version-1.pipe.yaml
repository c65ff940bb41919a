version: 1
title: Every kind of part
every: 1h
timezone: Europe/Vienna
keep: 30d
sources:
  shop:
    wrapper: shop.elog
    pages: [https://shop.example/]
    params: { code: '{{subscriber.code}}' }
    maxPages: 5
    repair: apply
    key: sku
    ignore: [rating]
    headers: { Authorization: 'Bearer ${PIPE_KEY}' }
  fresh: { harvest: https://fresh.example/, schema: offer.xsd, cron: 0 7 * * 1-5 }
  rates: { tables: https://bank.example/, pick: 2, locale: de-DE, alertAfter: 3 }
  terms: { text: https://shop.example/terms, select: main, exclude: .banner, exact: true }
  wanted: { file: wanted.csv, allowEmpty: true, maxLoss: 1 }
stages:
  best: { fuse: all, match: name, prefer: { price: lowest } }
  all: { union: [shop, fresh], label: seller }
  cheap: { from: best, filter: price < 100 }
  top: { from: cheap, sort: [-rating, name], limit: 10 }
  brief: { from: top, map: { name: name, offer: '{{price}} at {{seller}}' } }
  joined: { from: [brief, wanted], datalog: join.dl, goal: hit }
  shaped: { from: brief, xmlql: shape.xmlql }
deliver:
  chat:
    from: best
    webhook: ${PIPE_HOOK}
    secret: ${PIPE_SECRET}
    subscribers: true
    when: price fell below subscriber.limit
    body: { to: '{{subscriber.phone}}', text: '{{text}}' }
  digest: { from: terms, mail: me@example.org, smtp: '${PIPE_SMTP}', cron: 0 7 * * *, on: [added, health] }
  feed: { from: best, atom: best.atom, line: '{{name}}' }
  sheet: { from: rates, file: rates.xlsx, retries: 3 }
  table: { from: joined, database: '${PIPE_DATABASE}', table: hits }
  page: { from: top, html: top.html }
  own:
    from: shaped
    xml: own.xml
    template: |
      <all>{{#records}}<one>{{name}}</one>{{/records}}</all>
subscribers:
  first: { phone: +15555550101, code: 0042, limit: 30 }
