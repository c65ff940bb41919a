<?xml version="1.0" encoding="UTF-8"?>
<!-- The retrieval rules and property descriptions that harvest ships with. docs/harvest-rules.md explains the format. -->
<rules version="1">
  <!-- <td>Year</td><td>2005</td> -->
  <rule id="neighbouring-cell">
    <element>%labels%/ancestor::*[self::td or self::th][1][. = '%synonym%'][contains(., ':') or count(../*) &lt; 5]</element>
    <metacontent>.</metacontent>
    <content>./following-sibling::*[position() &lt; 3][normalize-space(.)][1][self::td]</content>
  </rule>

  <!-- <tr><th>Year</th>...</tr><tr><td>2005</td>...</tr> -->
  <rule id="header-column">
    <variable name="header">(%labels%/ancestor::*[self::td or self::th][1][normalize-space(.) = '%synonym%'][not(../preceding-sibling::tr[*[2]])][not(self::th and ../td[normalize-space(.)])][not(contains(., ':'))])[1]</variable>
    <variable name="column">count(%header%/preceding-sibling::*[not(@colspan)]) + sum(%header%/preceding-sibling::*/@colspan)</variable>
    <variable name="width">count(%header%/../*[not(@colspan)]) + sum(%header%/../*/@colspan)</variable>
    <element>(%header%/../following-sibling::tr | %header%/../parent::thead/following-sibling::tbody/tr)[td][count(*) = %width%][%width% > 1]</element>
    <metacontent>%header%</metacontent>
    <content from="element">./*[%column% + 1]</content>
  </rule>

  <!-- <p>Year: 2005</p> -->
  <rule id="paragraph">
    <element>%labels%[contains(., ':')]/parent::*</element>
    <metacontent>./text()[contains(., '%synonym%')]</metacontent>
    <content>.</content>
  </rule>

  <!-- <dt>Year</dt><dd>2005</dd> -->
  <rule id="definition-list">
    <element>%labels%/ancestor::dt[1]</element>
    <metacontent>.</metacontent>
    <content>./following-sibling::*[1][self::dd]</content>
  </rule>

  <!-- How the properties of schema.org tend to look on a page. -->

  <property name="name" kind="name">
    <aliases>title, headline, product name, product title, item name, job title</aliases>
    <unlike>site, application, user, first, last, screen, file, app, author, seller, store</unlike>
  </property>

  <property name="title" kind="name">
    <aliases>name, job title</aliases>
  </property>

  <property name="headline" kind="name">
    <aliases>name</aliases>
  </property>

  <property name="price" kind="money" alone="true">
    <via>offers, priceSpecification</via>
    <aliases>price amount, low price, current price, final price, sale price, selling price, offer price, our price, your price, special price, product price, now price, price value</aliases>
    <labels>now, only, sale, buy new, buy it now, from, preis, prix, precio, prezzo, preço, prijs, cena, цена, pris, fiyat, 価格, 价格, 價格, 가격</labels>
    <cues>cost, priced, sell, pay, charge, yours, kostet, coûte, cuesta</cues>
    <unlike>old, was, member, members, parking, list, regular, original, rrp, msrp, retail, compare, previous, before, strike, crossed, invoice, save, saving, savings, discount, off, shipping, delivery, postage, fee, deposit, month, monthly, mo, installment, installments, per unit, unit, subtotal, cart, basket, used, over, under, above, orders, coupon, gift, warranty, protection, rebate, approximately, uvp, statt, versand, sparen, livraison, économisez, envío, antes, cuotas, spedizione, risparmi, frete, доставка</unlike>
  </property>

  <property name="priceCurrency" kind="currency">
    <via>offers, priceSpecification</via>
    <aliases>currency, currency code</aliases>
  </property>

  <property name="availability" alone="true">
    <via>offers</via>
    <aliases>stock, stock status</aliases>
  </property>

  <property name="sku" kind="code">
    <via>offers</via>
    <aliases>product id, sku id, item id, retailer item id, item number, item no, product code, product number, article number, article no, part number, mpn</aliases>
    <labels>item, item no, item id, item code, product id, article, art no, art nr, artikel nr, artikelnr, ref, code, cod, kod, код, код товара, id, post id, listing id, part number, style, catalog number, item ref, cat no, kat nr, varenummer, varenr, tuotenumero, cikkszám, šifra, kód, cod produs, ürün kodu, κωδικός, מק"ט, mã sản phẩm, 商品番号, 品番, 货号, 商品编号, 商品編號, 상품번호</labels>
    <unlike>related, parent, category, session, user, store, zip, postal, promo, coupon</unlike>
    <pattern narrows="true" fit="0.5">(?i)(?&lt;=\b(?:art|no|nr|ref|cod)\.)\d[\w./-]+</pattern>
    <pattern narrows="true">(?&lt;![\w./-])(?=[\w./-]*\d)[A-Za-z\d][\w./-]{1,38}[A-Za-z\d]</pattern>
  </property>

  <property name="gtin">
    <via>offers</via>
    <aliases>gtin13, gtin12, gtin14, gtin8, ean, upc</aliases>
    <pattern narrows="true">(?&lt;!\d)(?:\d{12,14}|\d{8})(?!\d)</pattern>
  </property>

  <property name="isbn" alone="true">
    <via>workExample</via>
    <aliases>gtin13, isbn 13, ean</aliases>
    <pattern narrows="true">(?&lt;![\d-])97[89](?:[- ]?\d){10}(?!\d)</pattern>
    <pattern narrows="true" fit="0.5">(?&lt;![\d-])\d(?:-?\d){8}-?[\dX](?!\d)</pattern>
  </property>

  <property name="brand">
    <aliases>manufacturer, make</aliases>
    <labels>by</labels>
  </property>

  <property name="manufacturer">
    <aliases>brand, make</aliases>
    <labels>by</labels>
    <unlike>part, number, warranty, sku, code, website, rebate</unlike>
  </property>

  <property name="author" kind="names">
    <aliases>creator, byline, contributor, author name</aliases>
    <cues>written, wrote</cues>
    <prepositions>by, von, par, por</prepositions>
    <unlike>about, review, reviewed, comment, sort, powered, sold, browse, shop, search, published, more, bio</unlike>
  </property>

  <property name="director" kind="names">
    <cues>directed</cues>
    <unlike>art, casting, assistant, photography, music</unlike>
  </property>

  <property name="publisher" kind="names">
    <labels>vendor, publishing house</labels>
    <unlike>date, from, description, notes, price, marketing</unlike>
  </property>

  <property name="hiringOrganization" kind="names" alone="true">
    <aliases>company name, employer name, org</aliases>
    <labels>recruiter, advertiser, posted by, hiring company, agency, client</labels>
    <prepositions>at, with, bei, chez</prepositions>
    <unlike>about, overview, profile, description, size, type, website, search, by</unlike>
    <pattern>^\p{Lu}[\p{L}&amp;.'-]*(?: [\p{Lu}&amp;][\p{L}&amp;.'-]*){0,4},? (?:Ltd|Limited|Inc|LLC|LLP|plc|Corp|Corporation|GmbH|AG|S\.A|B\.V)\.?$</pattern>
  </property>

  <property name="baseSalary" kind="money" alone="true">
    <aliases>salary, pay, wage</aliases>
    <cues>pay, earn, wage, paid, compensation, remuneration</cues>
    <unlike>bonus, allowance, budget, revenue, turnover, relocation</unlike>
    <pattern narrows="true">(?i)(?:\p{Sc} ?\d[\d,.]*k?(?: ?(?:[-–]|to) ?\p{Sc}? ?\d[\d,.]*k?)?|(?&lt;![\d,.])\d[\d,.]*(?: ?[-–] ?\d[\d,.]*)? ?\p{Sc}) ?(?:/ ?|per |an? |pro |par |al )(?:annum|year|yr|month|week|day|hour|hr|jahr|monat|stunde|an|mois|año|mes)\b</pattern>
    <pattern narrows="true" fit="0.5">(?i)\p{Sc} ?\d(?:[\d,.]*\d)?k?(?: ?(?:[-–]|to) ?\p{Sc}? ?\d(?:[\d,.]*\d)?k?)?</pattern>
    <pattern fit="0.5">^.{1,60}$</pattern>
  </property>

  <property name="jobLocation" alone="true">
    <aliases>locality, loc</aliases>
    <cues>based, located, office</cues>
    <prepositions>in</prepositions>
    <unlike>search, by</unlike>
    <pattern>\b\p{Lu}[\p{L}.]+(?: \p{Lu}[\p{L}.]+){0,2}, ?\p{Lu}{2}\b</pattern>
    <pattern fit="0.5">\p{L}</pattern>
  </property>

  <property name="datePublished" alone="true">
    <aliases>published time, pubdate, publish date, date</aliases>
    <labels>date, publisher, publication, released, copyright</labels>
    <cues>published, released, appeared</cues>
    <unlike>modified, updated, review, reviewed, comment, delivery, expires</unlike>
  </property>

  <property name="datePosted" alone="true">
    <aliases>published time, post date</aliases>
    <labels>published, updated, last updated, created, listed, added</labels>
    <unlike>closing, start, end, expires, expiry, deadline</unlike>
  </property>

  <property name="startDate" alone="true">
    <aliases>start time, dtstart</aliases>
    <cues>start, begin, open, take place, held</cues>
    <unlike>end, posted, published, updated</unlike>
  </property>

  <property name="validThrough">
    <aliases>deadline, closing date, application deadline</aliases>
    <labels>deadline, closing date, apply by, expires</labels>
    <cues>apply, application, deadline, close, expire</cues>
  </property>

  <property name="yearBuilt">
    <via>itemOffered, about</via>
    <cues>built, constructed, completed</cues>
    <pattern narrows="true" fit="0.5">(?&lt;!\d)[12]\d{3}(?!\d)</pattern>
  </property>

  <property name="telephone" alone="true">
    <via>contactPoint, address</via>
    <aliases>phone, tel, phone number</aliases>
    <cues>call, ring, phone</cues>
    <unlike>fax, support, customer service</unlike>
    <pattern narrows="true">(?&lt;![\w/.-])(?:\+?1[ .-]?)?(?:\(\d{3}\) ?-?|\d{3} ?[ ./-] ?)\d{3} ?[ .-] ?\d{4}(?!\d)|\+\d{1,3}(?:[ ./-]?\(?\d\)?){7,12}(?!\d)</pattern>
    <pattern narrows="true" fit="0.5">\(?\d(?:[ ./)-]{0,2}\d){6,13}</pattern>
  </property>

  <property name="email" alone="true">
    <pattern narrows="true">(?&lt;![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+</pattern>
  </property>

  <property name="url" kind="link" alone="true">
    <aliases>website, homepage</aliases>
    <pattern narrows="true">(?i)(?&lt;![\w@./-])(?:https?://|www\.)[\w-]+(?:\.[\w-]+)+[^\s,;)]*(?&lt;!\.)</pattern>
    <pattern narrows="true" fit="0.5">(?&lt;![\w@./-])[\w-]+(?:\.[\w-]+)*\.[a-z]{2,6}\b[^\s,;)]*</pattern>
  </property>

  <property name="image" kind="image">
    <aliases>thumbnail url, image url</aliases>
  </property>

  <property name="address" kind="lines" alone="true">
    <via>location, itemOffered, about</via>
    <aliases>adr, street address, addr</aliases>
    <unlike>email, e mail, web, ip, your, billing, shipping</unlike>
    <pattern>^\d{1,5}[A-Za-z]?(?:-\d+)? (?:[\p{L}\d.'-]+ ){0,4}(?:St|Street|Ave|Avenue|Rd|Road|Blvd|Boulevard|Dr|Drive|Ln|Lane|Way|Hwy|Highway|Pkwy|Parkway|Pl|Place|Plaza|Sq|Square|Ct|Court|Pike|Broadway|Terrace|Trail|Circle)\b|^\d{1,4},? (?:rue|avenue|boulevard|place) |^\p{Lu}[\p{L} -]{2,30}(?:straße|strasse|str\.|weg|platz|straat|gatan) \d|^(?:Calle|Avenida|Via|Rua|Piazza) [\p{L} ]{3,30},? \d</pattern>
    <pattern>^\d{1,5} [^,]{3,40},(?: [^,]{1,20},)? \p{Lu}[\p{L} .]{2,25},? \p{Lu}{2},? \d{5}\b</pattern>
    <pattern fit="0.5">\b(?:Street|Avenue|Road|Boulevard|Lane|Plaza|Square)\b|\d.*\p{L}{3}|\p{L}{3}.*\d</pattern>
  </property>

  <property name="location" kind="lines">
    <aliases>venue</aliases>
    <cues>based, located, held, take place</cues>
    <prepositions>at</prepositions>
  </property>

  <property name="contentRating" alone="true">
    <aliases>mpaa, certification</aliases>
    <labels>rating</labels>
    <unlike>user, average, star, stars, top</unlike>
    <pattern>(?:^|[Rr]ated |[(|,] ?)(?:PG-?13|NC-17|PG|G|R|NR|TV-(?:Y7?|G|PG|14|MA)|Not Rated|Unrated|FSK ?\d+)(?=$| for | ?[(),|]| -)</pattern>
  </property>

  <property name="vehicleEngine" alone="true">
    <pattern>(?i)\b\d\.\d ?-?(?:l|liters?|litres?)\b|\b[vi]-?(?:4|6|8|10|12)\b|\b\d+[ -]?cyl|\b\d{2,4}[ -]?(?:hp|cc|kw)\b</pattern>
    <pattern fit="0.5">(?i)\d|electric|hybrid|diesel|petrol|\bgas</pattern>
  </property>

  <property name="fuelEfficiency" alone="true">
    <labels>city, epa</labels>
    <pattern>(?i)\d ?(?:mpg|l/100 ?km|km/l)|\d\d ?(?:city|cty|hwy|highway)\b|\b(?:city|hwy):? \d\d\b</pattern>
    <pattern fit="0.5">\d</pattern>
  </property>

  <property name="height" alone="true">
    <cues>tall, high</cues>
    <pattern narrows="true">(?i)(?&lt;![\d.])\d+ ?(?:['′’]|ft\.?|feet) ?\d\d?(?:\.\d+)?(?: ?(?:["″”]|''|in\b\.?))?|(?&lt;![\d.])\d[\d.,]* ?(?:[cm]?m|metres|meters|inches|ft|feet)\b</pattern>
    <pattern narrows="true" fit="0.5">\d[\d.,]*(?: ?- ?\d\d?)?(?: ?in\b)?</pattern>
  </property>

  <property name="weight" alone="true">
    <cues>weigh, heavy</cues>
    <pattern narrows="true">(?i)(?&lt;![\d.])\d[\d.,]* ?(?:lbs?\b\.?|(?:pounds|kg|oz|ounces)\b)</pattern>
    <pattern narrows="true" fit="0.5">(?&lt;![\d.'-])\d[\d.,]*(?![\d'-])(?: ?m?g\b)?</pattern>
  </property>

  <property name="ratingValue">
    <via>aggregateRating, reviewRating</via>
    <aliases>rating</aliases>
  </property>

  <property name="reviewBody" kind="prose">
    <aliases>review text, text, body, comment</aliases>
  </property>

  <property name="reviewCount">
    <via>aggregateRating</via>
    <aliases>rating count</aliases>
  </property>

  <property name="floorSize" alone="true">
    <via>itemOffered, about</via>
    <cues>area, space, measure</cues>
    <pattern narrows="true">(?i)\d[\d.,]* ?(?:m²|m2\b|sq\.? ?(?:ft|m)\b|sqft|square (?:feet|met\w+))</pattern>
    <pattern narrows="true" fit="0.5">\d[\d.,]*</pattern>
  </property>

  <property name="numberOfBedrooms" alone="true">
    <via>itemOffered, about</via>
    <pattern narrows="true">(?i)\b\d\d?(?= ?-?(?:beds?|bedrooms?|bds?|schlafzimmer|chambres?|dormitorios?)\b)</pattern>
    <pattern fit="0.5">\d</pattern>
  </property>

  <property name="numberOfBathroomsTotal" alone="true">
    <via>itemOffered, about</via>
    <pattern narrows="true">(?i)\b\d\d?(?:\.5)?(?= ?-?(?:baths?|bathrooms?|ba|badezimmer|baños?)\b)</pattern>
    <pattern fit="0.5">\d</pattern>
  </property>

  <property name="recipeIngredient" kind="lines">
    <aliases>ingredients, ingredient</aliases>
    <pattern>^(?=.{1,160}$)(?:\W{0,3}\p{N}|.*\d ?\p{L}{0,6}$)</pattern>
  </property>

  <property name="recipeInstructions" kind="prose">
    <aliases>instructions, instruction, steps, step, directions, direction, method, preparation</aliases>
    <labels>step, stap, schritt, étape, paso, passo, steg, krok, шаг</labels>
    <pattern>(?i)^(?=.{25}).*?(?:\d ?(?:°|º|min|hours?\b|degrees|分)|\b(?:add|stir|mix|heat|preheat|bake|cook|serve|pour|whisk|combine|place|cut|remove|season)\b)</pattern>
  </property>

  <property name="description" kind="prose"/>

  <property name="articleBody" kind="article"/>
</rules>
