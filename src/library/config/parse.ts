import type * as z from 'zod';
import { isRecord } from '../../base/collections';
import { LIMITS } from '../../base/limits';
import { oneLine } from '../../base/wording';
import { type DataDocument, type KeyPath, readJson, readYaml, withoutEmpties } from '../documents';
import { readFrontMatter } from '../entries/frontMatter';
import type { Finding } from '../types';
import { type ConfigFile, configFileSchema, dispatchSchema, smartRouterSchema } from './schema';

export interface ParsedConfig {
  /** Undefined when the file is broken. */
  settings?: ConfigFile;
  findings: Finding[];
  lineOf: (keys: KeyPath) => number;
}

type Mistake = Omit<Finding, 'line'> & { keys: KeyPath };

const REMARK_KEY = /^(version|description|name|title|author|comment|examples?|(last_?)?updated)$/i;

export function parseConfig(source: string): ParsedConfig {
  return validate(readYaml(source), configFileSchema, (settings) => settings);
}

/** Decoding leaves a replacement character for each byte of another encoding, such as Windows-1252. */
export function misencodingIn(source: string): Finding | undefined {
  const at = source.indexOf('\uFFFD');
  if (at < 0) return undefined;
  const message = 'Some characters cannot be read. Save the file as UTF-8.';
  return { severity: 'warning', message, line: source.slice(0, at).split('\n').length };
}

export function parseRoutingMatrix(source: string): ParsedConfig {
  const document = readJson(source);
  const value = withoutRemarks(document.value);
  const parsed = validate({ ...document, value }, dispatchSchema, (dispatch) => ({ dispatch }));
  return { ...parsed, lineOf: (keys) => parsed.lineOf(keys.slice(1)) };
}

export function parseSmartRouterSettings(source: string): ParsedConfig {
  const { fields, lineOf, findings } = readFrontMatter(source);
  const document = { value: fields, lineOf, error: findings.find(({ severity }) => severity === 'error') };
  return validate(document, smartRouterSchema, (old) => ({
    exclude: old.excludePlugins,
    routing: {
      mode: old.routingMode,
      show_reasoning: old.showReasoning,
      priority_order: old.priorityOrder,
      context_rules: old.contextRules?.map((rule) => ({
        file_pattern: rule.filePattern,
        prefer: rule.preferPlugins,
      })),
    },
  }));
}

/** JSON has no comments, so people write their remarks as keys. */
function withoutRemarks(value: unknown): unknown {
  if (!isRecord(value)) return value;
  const isRemark = (key: string): boolean =>
    /^([$_]|\/\/)/.test(key) || (REMARK_KEY.test(key) && !isRecord(value[key]));
  const keys = Object.keys(value).filter((key) => !isRemark(key));
  return Object.fromEntries(keys.map((key) => [key, withoutRemarks(value[key])]));
}

/** An unknown key is a warning and is passed over. Any other mistake breaks the file. */
function validate<T>(
  document: DataDocument,
  schema: z.ZodType<T>,
  convert: (value: T) => ConfigFile,
): ParsedConfig {
  const { lineOf, error } = document;
  if (error) return { findings: [error], lineOf };
  const value = withoutEmpties(document.value ?? {}, ['agent']);
  let result = schema.safeParse(value);
  const errors: Mistake[] = [];
  const warnings: Mistake[] = [];
  for (const issue of result.error?.issues ?? []) {
    if (issue.code !== 'unrecognized_keys') {
      const message = `${oneLine(issue.path.join('.')) || 'The file'}: ${issue.message}.`;
      errors.push({ severity: 'error', message, keys: issue.path });
      continue;
    }
    const messages = issue.message.split('\n');
    issue.keys.forEach((key, at) => {
      warnings.push({ severity: 'warning', message: messages[at] ?? key, keys: [...issue.path, key] });
      removeKey(value, issue.path, key);
    });
  }
  if (!result.success) result = schema.safeParse(value);
  if (!result.success && errors.length === 0)
    errors.push({ severity: 'error', message: 'The file is not of the expected form.', keys: [] });
  const findings = [...errors, ...warnings]
    .slice(0, LIMITS.findings)
    .map(({ keys, ...mistake }) => ({ ...mistake, line: lineOf(keys) }));
  return { settings: result.success ? convert(result.data) : undefined, findings, lineOf };
}

function removeKey(value: unknown, [step, ...rest]: KeyPath, key: string): void {
  if (step === undefined) Reflect.deleteProperty(Object(value) as object, key);
  // A lone mapping stands for a list of one.
  else if (typeof step === 'number' && isRecord(value)) removeKey(value, rest, key);
  else removeKey(Reflect.get(Object(value) as object, step), rest, key);
}
