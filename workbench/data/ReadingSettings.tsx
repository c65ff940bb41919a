// How a file and its columns are read.
import type { ReactNode } from 'react';
import type { ColumnSettings } from '../../src/server/workbench/data/columns.js';
import type { FileSource } from '../../src/server/workbench/data/sources.js';
import type { TablePreview } from '../shell/api.js';
import { Field, Select, Setting, type Choices } from '../ui/controls.js';

export type FileSettings = Omit<FileSource, 'file'>;

const ENCODINGS: Choices<string> = [
  ['', 'UTF-8'],
  ['windows-1252', 'Western (Windows-1252)'],
  ['macintosh', 'Western (Mac)'],
  ['windows-1250', 'Central European (Windows-1250)'],
  ['iso-8859-2', 'Central European (ISO-8859-2)'],
  ['windows-1257', 'Baltic (Windows-1257)'],
  ['windows-1251', 'Cyrillic (Windows-1251)'],
  ['koi8-r', 'Cyrillic (KOI8-R)'],
  ['windows-1253', 'Greek (Windows-1253)'],
  ['windows-1254', 'Turkish (Windows-1254)'],
  ['windows-1255', 'Hebrew (Windows-1255)'],
  ['windows-1256', 'Arabic (Windows-1256)'],
  ['windows-874', 'Thai (Windows-874)'],
  ['shift_jis', 'Japanese (Shift JIS)'],
  ['gb18030', 'Chinese (GB 18030)'],
  ['big5', 'Chinese (Big5)'],
  ['euc-kr', 'Korean (EUC-KR)'],
  ['utf-16le', 'UTF-16'],
];
const SEPARATORS = new Map(
  Object.entries({ ',': 'Comma', ';': 'Semicolon', '\t': 'Tab', '|': 'Bar', ':': 'Colon', ' ': 'Space' }),
);
const TYPES = ['text', 'number', 'money', 'date', 'duration'] as const;

const languages = new Intl.DisplayNames('en', { type: 'language', languageDisplay: 'standard' });
const LOCALES =
  `en-US en-GB en-AU en-CA en-IN en-NZ en-ZA de-DE de-AT de-CH fr-FR fr-BE fr-CA fr-CH es-ES es-MX es-AR es-CL
  es-CO it-IT pt-BR pt-PT nl-NL nl-BE sv-SE da-DK nb-NO fi-FI is-IS pl-PL cs-CZ sk-SK hu-HU ro-RO bg-BG el-GR tr-TR ru-RU
  uk-UA he-IL ar-EG hi-IN th-TH vi-VN id-ID ja-JP ko-KR zh-CN zh-TW`
    .split(/\s+/)
    .map((tag) => [tag, languages.of(tag)!] as const)
    .sort(([, a], [, b]) => a.localeCompare(b));

interface ChoiceProps {
  readonly 'aria-label'?: string;
  readonly value?: string;
  onChange(value: string | undefined): void;
}

export function LocaleChoice({ value = '', onChange, ...rest }: ChoiceProps): ReactNode {
  const choices = [['', 'Automatic'] as const, ...LOCALES];
  return <Select {...rest} value={value} choices={choices} onChange={(tag) => onChange(tag || undefined)} />;
}

export function EncodingChoice({ value = '', onChange }: ChoiceProps): ReactNode {
  return <Select value={value} choices={ENCODINGS} onChange={(name) => onChange(name || undefined)} />;
}

interface FileFieldsProps {
  readonly file: string;
  readonly settings: FileSettings;
  readonly preview: TablePreview;
  onChange(change: FileSettings): void;
}

/** Each field shows what the reader chose, until the user chooses. */
export function FileFields({ file, settings, preview: { sheets, layout }, onChange }: FileFieldsProps): ReactNode {
  const {
    sheet = layout?.sheet ?? '',
    separator = layout?.separator ?? '',
    headerLine = layout?.headerLine,
  } = settings;
  const isWorkbook = /\.xls[xm]$/i.test(file);
  // What cannot be read does not tell its kind, so then the file's ending does.
  const isDelimited = layout ? layout.separator !== undefined : !isWorkbook && !/\.(?:jsonl?|sqlite3?|db)$/i.test(file);
  const separators = new Map([[separator, separator || 'Automatic'], ...SEPARATORS]);
  return (
    <div className="file-fields padded">
      {sheets.length > 0 && (
        <Field label={isWorkbook ? 'Sheet' : 'Table'}>
          <Select
            value={sheet}
            choices={sheet ? sheets : ['', ...sheets]}
            onChange={(name) => onChange({ sheet: name || undefined, headerLine: undefined })}
          />
        </Field>
      )}
      {!isWorkbook && (
        <Field label="Encoding">
          <EncodingChoice value={settings.encoding} onChange={(encoding) => onChange({ encoding })} />
        </Field>
      )}
      {isDelimited && (
        <Field label="Separator">
          <Select
            value={separator}
            choices={[...separators]}
            onChange={(sign) => onChange({ separator: sign || undefined })}
          />
        </Field>
      )}
      {(isDelimited || isWorkbook) && (
        <Field label="Header row" hint="0 if there is none">
          <Setting
            type="number"
            min={0}
            value={String(headerLine ?? '')}
            onCommit={(line) => onChange({ headerLine: /^\d+$/.test(line) ? Number(line) : undefined })}
          />
        </Field>
      )}
      <Field label="Locale">
        <LocaleChoice value={settings.locale} onChange={(locale) => onChange({ locale })} />
      </Field>
    </div>
  );
}

interface ColumnFieldsProps {
  readonly columns: NonNullable<TablePreview['columns']>;
  readonly settings: Readonly<Record<string, ColumnSettings>>;
  onChange(settings: Record<string, ColumnSettings>): void;
}

export function ColumnFields({ columns, settings, onChange }: ColumnFieldsProps): ReactNode {
  const rowOf = ({ name, type = 'text', isPlain }: (typeof columns)[number]): ReactNode => {
    const own = Object.hasOwn(settings, name) ? settings[name]! : {};
    const set = (change: ColumnSettings): void => onChange({ ...settings, [name]: { ...own, ...change } });
    return (
      <div key={name} className="column-fields">
        <Setting
          aria-label={`Name of ${name}`}
          value={own.name ?? name}
          onCommit={(wish) => set({ name: wish.trim() || undefined })}
        />
        {isPlain && (
          <>
            <Select
              aria-label={`Type of ${name}`}
              value={own.type ?? ''}
              choices={[['', own.locale ? 'Automatic' : `Automatic (${type})`], ...TYPES]}
              onChange={(chosen) => set({ type: chosen || undefined })}
            />
            <LocaleChoice aria-label={`Locale of ${name}`} value={own.locale} onChange={(locale) => set({ locale })} />
          </>
        )}
      </div>
    );
  };
  return (
    <div className="scroll padded" role="group" aria-label="Columns">
      <div className="column-fields heading">
        <span>Column</span>
        <span>Type</span>
        <span>Locale</span>
      </div>
      {columns.map(rowOf)}
    </div>
  );
}
