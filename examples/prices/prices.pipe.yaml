# Watches three shops, and tells when the best price of a product falls by over 5%.
version: 1
title: Best prices
every: 1h

sources:
  # Put the shops' addresses in place of these saved pages.
  brightside:
    wrapper: brightside.elog
    pages: site/brightside.html
  lichthaus:
    wrapper: lichthaus.elog
    pages: site/lichthaus.html
  outlet:
    tables: site/outlet.html
    key: Barcode
    every: 6h

stages:
  outlet_offers:
    from: outlet
    map: { ean: Barcode, name: Product, price: Price }
  best:
    fuse: [brightside, lichthaus, outlet_offers]
    key: ean
    trust: { brightside: 0.9 }
    prefer: { price: lowest }

deliver:
  chat:
    webhook: ${PIPE_WEBHOOK}
    secret: ${PIPE_WEBHOOK_SECRET}
    when: price fell by over 5%
    line: '{{name}} is now {{price}} (was {{old.price}})'
  mail:
    mail: buyer@example.org
    smtp: ${PIPE_SMTP}
    when: price fell by over 5%
    line: '{{name}} is now {{price}} (was {{old.price}})'
  page:
    html: out/prices.html
  table:
    database: out/prices.db
    table: best_prices
