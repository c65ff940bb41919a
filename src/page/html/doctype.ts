const QUOTED = `("[^"]*"|'[^']*')`;
const DOCTYPE = new RegExp(
  String.raw`^<!doctype\s*html(?:\s*>|\s+public\s*${QUOTED}\s*(?:>|${QUOTED})|\s+system\s*${QUOTED})`,
  'i',
);

/** The public identifiers of the versions of HTML before 4.01, as the standard lists them (13.2.6.4.1). */
const OLD_VERSIONS = [
  /^\+\/\/silmaril\/\/dtd html pro v0r11 19970101\/\//,
  /^-\/\/(?:as|advasoft ltd)\/\/dtd html 3\.0 aswedit \+ extensions\/\//,
  /^-\/\/ietf\/\/dtd html(?: 2\.0(?: strict)?(?: level [12])?| 2\.1e| 3| 3\.0| 3\.2(?: final)?)\/\//,
  /^-\/\/ietf\/\/dtd html(?: strict)?(?: level [0-3])?\/\//,
  /^-\/\/metrius\/\/dtd metrius presentational\/\//,
  /^-\/\/microsoft\/\/dtd internet explorer [23]\.0 (?:html strict|html|tables)\/\//,
  /^-\/\/netscape comm\. corp\.\/\/dtd (?:strict )?html\/\//,
  /^-\/\/o'reilly and associates\/\/dtd html (?:2\.0|extended (?:relaxed )?1\.0)\/\//,
  /^-\/\/sq\/\/dtd html 2\.0 hotmetal \+ extensions\/\//,
  /^-\/\/softquad software\/\/dtd hotmetal pro 6\.0::19990601::extensions to html 4\.0\/\//,
  /^-\/\/softquad\/\/dtd hotmetal pro 4\.0::19971010::extensions to html 4\.0\/\//,
  /^-\/\/spyglass\/\/dtd html 2\.0 extended\/\//,
  /^-\/\/sun microsystems corp\.\/\/dtd hotjava (?:strict )?html\/\//,
  /^-\/\/w3c\/\/dtd html (?:3 1995-03-24|3\.2(?:s? draft| final)?|4\.0 (?:frameset|transitional))\/\//,
  /^-\/\/w3c\/\/dtd (?:html experimental (?:19960712|970421)|w3 html)\/\//,
  /^-\/\/w3o\/\/dtd w3 html (?:3\.0\/\/|strict 3\.0\/\/en\/\/$)/,
  /^-\/\/webtechs\/\/dtd mozilla html(?: 2\.0)?\/\//,
  /^(?:-\/w3c\/dtd html 4\.0 transitional\/en|html)$/,
];
const LOOSE_HTML_4 = /^-\/\/w3c\/\/dtd html 4\.01 (?:frameset|transitional)\/\//;
const OLD_SYSTEM_ID = 'http://www.ibm.com/data/dtd/v11/ibmxhtml1-transitional.dtd';

/** Whether a page with this doctype, or with none, is read in quirks mode, where a paragraph can hold a table. */
export function isQuirky(doctype: string): boolean {
  const match = DOCTYPE.exec(doctype);
  if (!match) return true;
  const [publicId = '', systemId] = [match[1], match[2] ?? match[3]].map((id) => id?.slice(1, -1).toLowerCase());
  if (systemId === undefined ? LOOSE_HTML_4.test(publicId) : systemId === OLD_SYSTEM_ID) return true;
  return OLD_VERSIONS.some((version) => version.test(publicId));
}
