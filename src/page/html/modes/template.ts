// A template's content is kept as its children.
import { Tag } from '../../tags.js';
import { NONE } from '../../tree.js';
import { Mode, type Construction, type Rules } from '../construction.js';

const MODE_INSIDE = new Map([
  [Tag.Tr, Mode.InRow],
  [Tag.Tbody, Mode.InTableBody],
  [Tag.Thead, Mode.InTableBody],
  [Tag.Tfoot, Mode.InTableBody],
  [Tag.Caption, Mode.InCaption],
  [Tag.Colgroup, Mode.InColumnGroup],
  [Tag.Table, Mode.InTable],
  [Tag.Td, Mode.InCell],
  [Tag.Th, Mode.InCell],
  [Tag.Head, Mode.InHead],
  [Tag.Body, Mode.InBody],
  [Tag.Frameset, Mode.InFrameset],
]);
const MODE_SETTERS = [...MODE_INSIDE.keys(), Tag.Select, Tag.Template, Tag.Html];

function fittingMode({ open, templateModes, head }: Construction): Mode {
  const tag = open.tagAt(open.findAny(MODE_SETTERS));
  if (tag === Tag.Select) return open.find(Tag.Table) > open.find(Tag.Template) ? Mode.InSelectInTable : Mode.InSelect;
  if (tag === Tag.Template) return templateModes.at(-1)!;
  return MODE_INSIDE.get(tag) ?? (head === NONE ? Mode.BeforeHead : Mode.AfterHead);
}

/** Closes the innermost table, select or template, and goes back to the mode of what is around it. */
export function leave(page: Construction, tag: Tag): Rules {
  page.open.close(page.open.find(tag));
  return page.enter(fittingMode(page));
}

export function openTemplate(page: Construction): void {
  page.insert(Tag.Template);
  page.formatting.addMarker();
  page.allowsFrameset = false;
  page.mode = Mode.InTemplate;
  page.templateModes.push(Mode.InTemplate);
}

export function closeTemplate(page: Construction): void {
  if (!page.isInTemplate) return;
  page.formatting.clearToMarker();
  page.templateModes.pop();
  leave(page, Tag.Template);
}
