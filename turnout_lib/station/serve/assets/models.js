// The findings, retraining from them, and the choice of a model.
import { cell } from "report/cells.js";
import { toMinute, withRows } from "report/data.js";
import { add, box, button, note, table } from "report/dom.js";
import { dotted, either, percent, word } from "report/words.js";
import { follow, markBusy } from "serve/activity.js";
import { ask } from "serve/server.js";
import { known } from "serve/source.js";
import { author, write, writeButton } from "serve/writing.js";

// Each score's word, and the counts that make its share.
const SCORES = [["right_names", "right", "faults"], ["false_alarms", "flagged", "healthy"]];

function comparison(parent, facts) {
  const shareOf = (scores) => (_, [, part, whole]) =>
    word("share", scores[part], scores[whole], percent(scores[part] / scores[whole]));
  table(box(parent, "scores"), [
    { name: "held_out", title: word("held_out"), fill: (_, [key]) => word(key) },
    { name: "model_before", title: word("model_before"), fill: shareOf(facts.current) },
    { name: "this_model", title: word("this_model"), fill: shareOf(facts.new) },
  ], SCORES);
  note(parent, word(facts.kept ? "was_kept" : "not_kept"));
}

function modelCard(parent, { id, made, facts }, isInUse) {
  const name = id ? word("model", String(id)) : word("no_model");
  const card = add(parent, "article", "", { class: "model" });
  const title = add(card, "h3", dotted(name, toMinute(made), facts.source));
  if (isInUse) add(title, "span", word("in_use"), { class: "badge explained" });
  else writeButton(title, "use_model", id, () => write("model", { model: id }, word("entry_model", name)), "small");
  if (facts.new) comparison(card, facts);
}

function retraining(parent) {
  const start = button(box(parent, "controls"), word("retrain"), async () => {
    start.disabled = true;
    markBusy(true);
    try {
      await ask("retrain", {}, { author: author() });
      known.status.retraining = true; // so that its end redraws the view, however soon it comes
    } finally {
      await follow();
    }
  }, "primary");
  start.disabled = Boolean(known.status.retraining);
  const { retrain_failure: failure } = known.status;
  if (failure) add(parent, "p", either(failure), { class: "problem", role: "alert" });
  note(parent, word("retrain_note"));
}

export async function modelsView(parent) {
  const { findings, models, current } = withRows(await ask("models"), "findings");
  add(parent, "h2", word("findings"));
  if (!findings.length) note(parent, word("no_findings"));
  findings.forEach((row) =>
    add(parent, "p", word("group", cell(row, "finding"), row.throws, row.turnouts), { class: "visit" })
  );
  retraining(parent);
  add(parent, "h2", word("models"));
  for (const model of [...models, { id: null, facts: {} }]) modelCard(parent, model, model.id === current);
}
