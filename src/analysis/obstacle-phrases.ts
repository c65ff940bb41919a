// What pages say that stand in for a site's content. Phrases are matched against text in lower case.

export interface Phrases {
  /** Whole headlines that hardly anything else has. */
  readonly headline: RegExp;
  /** Whole headlines that a product, a song or an article may have too. */
  readonly vagueHeadline: RegExp;
  /** What the page says to its reader, anywhere in a line. */
  readonly sentence: RegExp;
}

/** A line for each language, more or less. Alternatives within a line are written with `|`. */
const alternatives = (lines: string): string => lines.trim().replace(/\s*\n\s*/g, '|');
const anywhere = (lines: string): RegExp => new RegExp(alternatives(lines));
/** An apology or a status code may come first, and a status code last. */
const whole = (lines: string): RegExp =>
  new RegExp(
    `^(?:(?:o+ps|whoops|sorry|uh.oh|hoppla|oups|ups|http|error|fehler|erreur|errore|erro|ошибка|[45]\\d\\d)[ ,.!:…-]+){0,3}` +
      `(?:${alternatives(lines)})(?:[ (-]+(?:error )?[45]\\d\\d\\)?)?[ .!?…。！？]*$`,
  );

export const NO_RESULTS = anywhere(`
  \\bno (?:\\w+ )?(?:results|matches|hits)\\b|\\b0 results|your (?:search|query)\\b|end of (?:the )?(?:list|results)|nothing (?:more|found)
  \\bno (?:more|further) \\w+|\\bno (?:products|items|entries|records|posts|articles|jobs|listings)\\b
  keine (?:weiteren|treffer|ergebnisse|artikel|produkte|einträge)|aucun (?:résultat|produit|article)|sin resultados|no (?:hay|se encontraron) (?:más|resultados|productos)
  nessun (?:risultato|prodotto)|nenhum (?:resultado|produto)|geen (?:resultaten|producten)|brak wyników|ничего не найдено|没有(?:更多|找到相关)|該当する.{0,8}ありません`);

export const CHALLENGE: Phrases = {
  headline: whole(`
    (?:just a moment|one moment,? please|einen moment|un instant|un momento)(?:\\.\\.\\.|…)|pardon our interruption
    are you (?:a |not a )?(?:human|robot|bot)\\?|robot or human|(?:ro)?bot (?:check|verification)|human verification
    (?:please )?(?:verify|confirm|prove) (?:that )?you(?: are|'re) (?:a |not a )?(?:human|robot|bot)|checking your browser.{0,60}
    making sure you're not a bot|access to this page has been denied|you have been blocked|ddos-guard|captcha (?:required|challenge)
    sind sie ein (?:mensch|roboter)|ich bin kein roboter|êtes-vous un (?:robot|humain) ?\\?|¿eres (?:un )?(?:humano|robot)
    вы не робот|проверка браузера|人机验证|人機驗證`),
  vagueHeadline: whole(`
    slow down|waiting room|you are (?:now )?in (?:line|the queue)|rate limit(?:ed| exceeded)
    just a moment|one more step|please wait|attention required|security (?:check|checkpoint|verification)|captcha
    verification(?: required)?|access denied|(?:request )?blocked|are you (?:a )?(?:human|robot)|unusual (?:traffic|activity)(?: detected)?
    sicherheits(?:überprüfung|abfrage|check)|vérification(?: de sécurité)?|verificación(?: de seguridad)?|verifica di sicurezza
    verificação de segurança|beveiligingscontrole|проверка безопасности|安全验证|安全检查|セキュリティチェック|보안 확인`),
  sentence: anywhere(`
    (?:verif|confirm|prov|sure|check|show us|know)\\w* (?:that |if )?you(?: are|'re) (?:a |not a )?(?:human|real person|robot|bot)\\b
    checking (?:your browser|if the site connection)|(?:review|checking) the security of your connection|made us think you were a bot
    enable (?:javascript|js) and (?:cookies to continue|disable any ad ?blocker)|(?:unusual|suspicious|automated) (?:traffic|activity|requests) from your
    (?:complete|solve) the (?:security check|captcha|challenge)(?: below)? to (?:access|continue|proceed)|press (?:&|and) hold to confirm
    your (?:request|ip|ip address|access) (?:has been|was) (?:temporarily )?blocked|your (?:request|browser) is being verified
    you(?: are|'re) (?:browsing|going|clicking|sending requests) too (?:fast|quickly)|you(?: are|'ve| have) (?:being|been) rate.limited
    press (?:&|and) hold the button|your (?:estimated wait time|place in (?:line|the queue)) is
    the requested url was rejected|incapsula incident id
    (?:dass|ob) (?:sie|du) (?:ein mensch|kein roboter|kein bot) (?:sind|bist)|ihr browser wird (?:über|ge)prüft
    que vous (?:êtes (?:bien )?(?:un )?humain|n'êtes pas un robot)|que (?:usted )?(?:eres|es) (?:un )?(?:ser )?humano|que no (?:eres|es) un robot
    di (?:non essere un robot|essere un (?:essere )?umano)|que você (?:é humano|não é um robô)|dat (?:u|je) (?:een mens|geen robot) bent
    że (?:nie jesteś robotem|jesteś człowiekiem)|что вы (?:не робот|человек)|запросы отправляли вы, а не робот
    请完成(?:安全|人机)验证|您是(?:否是)?真人|ロボットではないこと|人間であることを確認|사람인지 확인|로봇이 아님을`),
};

/** A form may have a captcha, but only these elements are the bot check itself. */
export const CHALLENGE_ELEMENTS = `
  #challenge-form, #challenge-error-text, #cf-challenge-running, #px-captcha, #sec-if-cpt-container, #anubis_challenge,
  iframe[src*="captcha-delivery.com"], script[src*="ct.captcha-delivery.com"], iframe[src*="_Incapsula_Resource"],
  form[action*="validateCaptcha"], form[action*="checkcaptcha"], meta[content*="/sgcaptcha/"],
  html:has(script[src*="awswaf.com"]) :is(#challenge-container, #captcha-container)`;
export const CAPTCHA_ELEMENTS = '.g-recaptcha, .h-captcha, .cf-turnstile, iframe[src*=captcha i], img[src*=captcha i]';

export const LOGIN: Phrases = {
  headline: whole(`
    (?:please|you must|you need to) (?:log|sign) ?in(?: first)?|(?:please )?(?:log|sign) ?in to (?:continue|view|see|access).{0,40}
    (?:login|log-in|sign[ -]in|authentication) required|(?:your )?session (?:has )?(?:expired|timed out)
    anmeldung erforderlich|bitte (?:melden sie sich an|anmelden|einloggen)|sitzung abgelaufen|connexion requise|veuillez vous connecter
    session expirée|sesión (?:caducada|expirada)|требуется авторизация|请先?登录|ログインしてください`),
  vagueHeadline: whole(`
    (?:(?:member|customer|user|account|client|secure) )?(?:log|sign)[ -]?(?:in|on)(?: to .{1,40}| or (?:register|sign up|create an account)| page)?
    welcome back|members only|anmeld(?:en|ung)|einloggen|connexion|se connecter|identifiez-vous|iniciar sesión|inicia sesión|acceder|accedi|entrar
    iniciar sessão|inloggen|aanmelden|logga in|logg inn|log ind|zaloguj się|logowanie|přihlášení|giriş yap|вход|войти|авторизация|登录|登入|ログイン|로그인`),
  sentence: anywhere(`
    (?:log|sign) ?in (?:again )?to (?:continue|(?:view|see|access) this (?:page|content))|your session (?:has )?(?:expired|timed out)
    you (?:must|need to|have to) be (?:logged|signed)[ -]in to (?:view|see|access) this (?:page|content)
    melden sie sich an, um fortzufahren|ihre sitzung ist abgelaufen|connectez-vous pour continuer|votre session a expiré
    inici[ae] sesión para continuar|accedi per continuare|faça login para continuar|log in om verder te gaan|войдите, чтобы продолжить`),
};

/** A request to pay or to log in for the rest of an article. A sentence that only quotes one is none. */
export const PAYWALL = anywhere(`
  (?<!["“'‘])\\b(?:subscribe|register|(?:log|sign) ?(?:in|up)|become a (?:paid )?(?:member|subscriber)|upgrade)\\b[^.!?"“]{0,40} to (?:(?:keep|continue) reading|(?:read|unlock) (?:the rest|on\\b|(?:the|this) (?:full |whole |entire )?(?:article|story|post)))
  to (?:keep|continue) reading[^.!?]{0,30}, (?:please )?(?:subscribe|register|(?:log|sign) ?(?:in|up))
  you(?:'ve| have) (?:reached|used|read) [^.!?]{0,30}free (?:articles|stories)|this (?:article|story|post|content) is (?:only |available |reserved |exclusive(?:ly)? ){0,2}(?:for|to) (?:paid |paying )?(?:subscribers|members)
  (?:abonnieren|anmelden|melden sie sich an)[^.!?]{0,30}weiter ?(?:zu)?lesen|weiterlesen mit (?:\\S+ )?(?:abo|plus)|(?:article|suite) est réservée? aux abonnés|abonnez-vous pour (?:lire|continuer)
  suscr[ií]b[ea][ts]e para (?:seguir|continuar) leyendo|abbonati per (?:continuare a )?leggere|assine para continuar (?:lendo|a ler)|(?:abonneer|log in)[^.!?]{0,30}om verder te lezen`);

/** What else stands around a login form. */
export const LOGIN_WORDS = anywhere(`
  log ?[io]n|logged|sign(?:ed)?[ -]?(?:in|up)|passwor|user|e-?mail|account|regist|remember|forgot|member|session|credentials|©
  anmeld|kennwort|konto|connex|connect|mot de passe|compte|sesión|contraseña|cuenta|acced|senha|wachtwoord|hasło|парол|вход|войти|登录|密码|ログイン|パスワード|로그인`);

export const CONSENT: Phrases = {
  headline: whole(`
    before you continue(?: to .{1,30})?|we (?:value|care about|respect) your privacy|(?:cookie|privacy) (?:consent|wall|gate)|consent required
    (?:we|this (?:web)?site) uses? cookies|(?:please )?accept (?:our )?cookies(?: to continue)?|.{1,20} is part of the .{1,20} family of brands
    bevor sie (?:fortfahren|zu .{1,30} weitergehen)|cookies zustimmen|wir verwenden cookies|avant de continuer|avant d'accéder à .{1,30}
    antes de (?:continuar|ir a .{1,30})|prima di continuare(?: su .{1,30})?|voordat je (?:verdergaat|doorgaat)(?: naar .{1,30})?|прежде чем (?:продолжить|перейти к .{1,30})`),
  vagueHeadline: whole(`
    cookies?|consent|your privacy(?: choices)?|(?:cookie|privacy) (?:settings|preferences|choices|notice)
    (?:cookie|datenschutz|privatsphäre)-?einstellungen|cookie-?instellingen|(?:paramètres|gestion) des cookies`),
  sentence: anywhere(`
    cookie|consent|privacy|personal data|personali[sz]ed|tracking|datenschutz|zustimm|einwillig|données|datos|dati |dados|toestemming`),
};

export const ACCEPTING = anywhere(`
  accept|agree|allow all|akzeptier|zustimm|einverstanden|acept|accett|aceit|akkoord|godkänn|akceptuj|zgadzam|принять|同意|동의`);

const THING = '(?:web ?)?(?:page|product|item|article|listing|file|url|content|resource|document|record|post|profile)';

export const NOT_FOUND: Phrases = {
  headline: whole(`
    (?:(?:the |this |that )?(?:requested )?${THING} (?:was |is )?)?not found|404 (?:error|page)|(?:error|fehler|erreur|errore|erro|ошибка) 404
    (?:the|this|that) ${THING} (?:(?:does not|doesn't|no longer) exists?|(?:can't|cannot|could not|couldn't) be found)|no such ${THING}
    (?:this )?page (?:is not|isn't|is no longer|not) available|we (?:can't|cannot|couldn't|could not) find (?:that|this|the) page
    (?:(?:die |diese )?(?:seite|artikel|produkt) (?:wurde )?(?:leider )?)?nicht gefunden|(?:page|produit) (?:introuvable|non trouvée?)|cette page n'existe (?:pas|plus)
    (?:página|producto|produto) (?:no|não) encontrad[ao]|pagina (?:non trovata|niet gevonden)|sidan (?:hittades inte|kunde inte hittas)|siden (?:blev|ble) ikke funn?d?et
    nie znaleziono strony|strona nie (?:istnieje|została znaleziona)|stránka nenalezena|sayfa bulunamadı|(?:страница|товар) не найдена?|сторінку не знайдено
    页面(?:不存在|未找到)|找不到(?:页面|网页|頁面)|(?:お探しの)?ページ[がは]見つかりません(?:でした)?|페이지를 찾을 수 없습니다|الصفحة غير موجودة`),
  vagueHeadline: whole(
    '404|o+ps|whoops|sorry|uh.oh|error|gone|nothing (?:here|found)|hoppla|oups|fehler|erreur|ошибка',
  ),
  sentence: anywhere(`
    ${THING} (?:that )?you(?:'re| are| were|'ve| have)? (?:looking for|requested|asked for|trying to \\w+).{0,30}(?:not|n't|no longer|moved|removed)
    (?:can't|cannot|couldn't|could not|unable to) (?:seem to )?find (?:the|that|this) (?:requested )?page
    (?:requested ${THING}(?: \\S+)?|(?:this|that) page) (?:was not found|(?:could not|couldn't|cannot|can't) be found|(?:does not|doesn't|no longer) exist)
    nothing was found at this location
    seite.{0,40}(?:nicht gefunden|existiert (?:leider )?nicht)|page (?:que vous (?:re)?cherchez|demandée).{0,20}(?:n'existe|introuvable)
    página (?:que (?:buscas?|estás? buscando|você procura)|solicitada).{0,20}(?:no|não) |pagina (?:che (?:stai cercando|cerchi)|richiesta) non
    pagina.{0,30}(?:bestaat niet|niet (?:worden )?gevonden)|страниц[аы].{0,30}не (?:найдена|существует)|访问的页面不存在|お探しのページは`),
};

export const ERROR: Phrases = {
  headline: whole(`
    (?:internal )?server error|bad gateway|gateway time-?out|service (?:temporarily )?unavailable|too many requests|rate limit exceeded
    40[13] (?:forbidden|unauthorized)|(?:http )?error (?:code:? )?(?:40[0-3]|429|5\\d\\d|10\\d\\d)|an? (?:unexpected )?error (?:has )?occurred|(?:database|application) error
    error establishing a database connection|(?:(?:web)?site (?:is )?)?(?:down for|under(?:going)?) (?:scheduled )?maintenance|(?:site )?temporarily unavailable
    briefly unavailable for scheduled maintenance.{0,30}|the request could not be satisfied|server error in '.{1,40}' application
    (?:es ist )?ein fehler (?:ist )?aufgetreten|interner serverfehler|une erreur (?:est survenue|s'est produite)|site en maintenance
    (?:se ha producido|ha ocurrido) un error|sitio en mantenimiento|si è verificato un errore|ocorreu um erro|er is een fout opgetreden
    wystąpił błąd|произошла ошибка|сервис временно недоступен|服务器错误|系统繁忙|エラーが発生しました|오류가 발생했습니다`),
  vagueHeadline: whole(`
    error|o+ps|whoops|sorry|forbidden|unauthorized|access denied|something(?:'s| has)? (?:went|gone) wrong|(?:scheduled )?maintenance(?: mode)?|50[0234]|403|429
    we'll be (?:right )?back(?: soon| shortly)?|fehler|wartungsarbeiten|zugriff verweigert|erreur|accès refusé|acceso denegado|errore|ошибка|доступ запрещ[её]н|メンテナンス中`),
  sentence: anywhere(`
    (?:try again|check back|come back) (?:later|soon|shortly|in a)|you (?:don't|do not) have permission to (?:access|view)
    something went wrong on our (?:end|side)|(?:we are|we're|site is) (?:currently |temporarily )?(?:down for|undergoing|performing) (?:\\w+ )?maintenance
    versuchen sie es später|réessayer (?:plus tard|ultérieurement)|(?:de nuevo|intentarlo) más tarde|riprova più tardi|novamente mais tarde
    probeer het later|spróbuj ponownie później|(?:попробуйте|повторите попытку) позже|请稍后[再重]试|しばらくしてから`),
};
