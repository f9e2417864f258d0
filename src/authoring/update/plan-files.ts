// Turns the cases' updates into edits of their files, and skips a case whose edit would change another one.
import { getTurnExpect } from "../../core/cases/script.ts";
import type { Suite } from "../../core/config/suite.ts";
import { editCaseFile, isWritable } from "./edit-file.ts";
import { type CaseUpdate, listCaseTexts, type SkippedCase } from "./plan-case.ts";
import { applyReplacements, type Replacement, type ValueEdit } from "./replace-values.ts";
import {
  type CaseFiles,
  listMarkers,
  type MarkedCase,
  type Position,
  removeMarkers,
  traceOrigins,
} from "./trace-origins.ts";

/** `users` are all the cases that load the edited characters. */
export type FileEdit = Replacement & { file: string; users: MarkedCase[]; index: number };
export type LocatedUpdate = CaseUpdate & { fileEdits: FileEdit[] };

export interface FilePlan {
  updates: LocatedUpdate[];
  skipped: SkippedCase[];
  /** The new text of each changed file. */
  texts: Map<string, string>;
}

export interface WritableFiles extends CaseFiles {
  canEncode(file: string, text: string): boolean;
}

/** One edit of one loaded text, and the places in the files that it comes from. */
interface TracedEdit {
  update: CaseUpdate;
  text: string;
  edit: ValueEdit;
  origins: FileEdit[];
}

const getCaseKey = (suite: string, caseId: string): string => JSON.stringify([suite, caseId]);
/** Names the change, so that it can be made by hand. */
const skipUpdate = ({ suite, caseId, changes }: CaseUpdate, reason: string): SkippedCase => ({
  suite,
  caseId,
  reason: `edit it by hand (${changes.map(({ before, after }) => `${before} → ${after}`).join(", ")}), since ${reason}`,
});
const getUserKey = ({ suite, testCase }: MarkedCase): string => getCaseKey(suite, testCase.id);
const getEditKey = ({ file, start, end, text }: FileEdit): string => JSON.stringify([file, start, end, text]);

function buildPattern({ text, edit }: TracedEdit, hasContext: boolean): string {
  const { start, end } = hasContext ? edit.context : edit;
  const [before, after] = [text.slice(start, edit.start), text.slice(edit.start, end)].map(RegExp.escape);
  return `(?<=${before})(?<!\\d)(?=${after}(?!\\d))`;
}

async function locateEdits(files: CaseFiles, edits: TracedEdit[], hasContext: boolean): Promise<void> {
  if (edits.length === 0) return;
  const pattern = new RegExp([...new Set(edits.map((edit) => buildPattern(edit, hasContext)))].join("|"), "g");
  const positions = [...files.texts].flatMap(([file, text]) =>
    Array.from(text.matchAll(pattern), ({ index }): Position => ({ file, offset: index })),
  );
  const editsByCase = Map.groupBy(edits, ({ update }) => getCaseKey(update.suite, update.caseId));
  for (const [index, users] of await traceOrigins(files, positions)) {
    const { file, offset } = positions[index] as Position;
    for (const user of users) {
      for (const { update, text, edit, origins } of editsByCase.get(getUserKey(user)) ?? []) {
        const isOrigin =
          files.texts.get(file)?.startsWith(text.slice(edit.start, edit.end), offset) &&
          listCaseTexts(user.testCase, update.turnIndex)
            .filter((marked) => removeMarkers(marked) === text)
            .flatMap(listMarkers)
            .some((marker) => marker.index === index && marker.offset === edit.start);
        if (isOrigin)
          origins.push({ file, start: offset, end: offset + edit.end - edit.start, text: edit.text, users, index });
      }
    }
  }
}

function findWriteProblem(files: WritableFiles, { update, text, edit, origins }: TracedEdit): string | undefined {
  const oldText = text.slice(edit.context.start, edit.context.end);
  if (origins.length === 0)
    return `"${oldText}" cannot be edited where it is written: in an .xlsx file, or across lines, escapes or variables`;
  const blocked = origins.find(({ file }) => !isWritable(edit.text) || !files.canEncode(file, edit.text));
  if (blocked) return `"${edit.text}" cannot be written to ${blocked.file} with its quoting and encoding`;
  const isExpectedEarlier = origins.some(({ users, index }) =>
    users
      .filter((user) => getUserKey(user) === getCaseKey(update.suite, update.caseId))
      .flatMap(({ testCase }) =>
        testCase.script.turns.slice(0, update.turnIndex).map((_, turn) => getTurnExpect(testCase.script, turn)),
      )
      .flatMap(({ contains = [], containsAny = [] }) => [...contains, ...containsAny].flatMap(listMarkers))
      .some((marker) => marker.index === index),
  );
  return isExpectedEarlier ? `"${oldText}" is shared with an earlier turn, which still passes` : undefined;
}

/** Removes each update that shares an edit with a case that does not get it. That can remove further ones. */
function removeSharedUpdates(updates: LocatedUpdate[], skipped: SkippedCase[]): LocatedUpdate[] {
  const casesByEdit = new Map<string, Set<string>>();
  for (const { suite, caseId, fileEdits } of updates)
    for (const edit of fileEdits) casesByEdit.getOrInsert(getEditKey(edit), new Set()).add(getCaseKey(suite, caseId));
  const blockersByEdit = new Map<string, MarkedCase | undefined>();
  const findBlocker = (edit: FileEdit): MarkedCase | undefined =>
    blockersByEdit.getOrInsertComputed(getEditKey(edit), (key) =>
      edit.users.find((user) => !casesByEdit.get(key)?.has(getUserKey(user))),
    );
  const kept = updates.filter((update) => {
    const blocker = update.fileEdits.map(findBlocker).find(Boolean);
    if (!blocker) return true;
    const reason = `its value is shared with ${blocker.suite}/${blocker.testCase.id}, which was not found to need the same edit`;
    skipped.push(skipUpdate(update, reason));
    return false;
  });
  return kept.length === updates.length ? kept : removeSharedUpdates(kept, skipped);
}

/** Throws unless the edited project loads, holds every new text, and has every other case unchanged. */
async function verifyPlan(files: CaseFiles, { updates, texts }: FilePlan): Promise<void> {
  const listCases = (suites: Suite[]) =>
    suites.flatMap(({ name, cases }) => cases.map((testCase) => ({ suite: name, testCase })));
  const before = listCases(await files.loadSuites(files.texts));
  const after = listCases(await files.loadSuites(new Map([...files.texts, ...texts])));
  const updatesByCase = new Map(updates.map((update) => [getCaseKey(update.suite, update.caseId), update]));
  for (const [index, original] of before.entries()) {
    const [update, edited] = [updatesByCase.get(getUserKey(original)), after[index]?.testCase];
    const isAsPlanned =
      update && edited
        ? [...update.edits].every(([text, edits]) =>
            listCaseTexts(edited, update.turnIndex).includes(applyReplacements(text, edits)),
          )
        : JSON.stringify(edited) === JSON.stringify(original.testCase);
    if (!isAsPlanned)
      throw new Error(
        `The edits would change ${original.suite}/${original.testCase.id} in another way than planned, so no file was written.`,
      );
  }
}

export async function planFileEdits(files: WritableFiles, caseUpdates: CaseUpdate[]): Promise<FilePlan> {
  const edits = caseUpdates.flatMap((update) =>
    [...update.edits].flatMap(([text, textEdits]) =>
      textEdits.map((edit): TracedEdit => ({ update, text, edit, origins: [] })),
    ),
  );
  await locateEdits(files, edits, true);
  // A variable may hold only the digits of a value. Searching for those alone finds many more positions.
  await locateEdits(
    files,
    edits.filter(({ origins }) => origins.length === 0),
    false,
  );
  const skipped: SkippedCase[] = [];
  const located = [...Map.groupBy(edits, ({ update }) => update)].flatMap(([update, traced]) => {
    const reason = traced.map((edit) => findWriteProblem(files, edit)).find(Boolean);
    if (reason) skipped.push(skipUpdate(update, reason));
    return reason ? [] : { ...update, fileEdits: traced.flatMap(({ origins }) => origins) };
  });
  const updates = removeSharedUpdates(located, skipped);
  const distinctEdits = new Map(updates.flatMap(({ fileEdits }) => fileEdits.map((edit) => [getEditKey(edit), edit])));
  const texts = new Map<string, string>();
  for (const [file, fileEdits] of Map.groupBy(distinctEdits.values(), (edit) => edit.file))
    texts.set(file, editCaseFile(file, files.texts.get(file) ?? "", fileEdits));
  const plan = { updates, skipped, texts };
  if (updates.length > 0) await verifyPlan(files, plan);
  return plan;
}
