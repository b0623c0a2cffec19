// Labelling similar throws at once.
import { cell } from "report/cells.js";
import { sketch } from "report/curve.js";
import { rowsOf, toMinute } from "report/data.js";
import { add, box, button, empty, note, options } from "report/dom.js";
import { go, link } from "report/routes.js";
import { recall, remember } from "report/state.js";
import { dotted, machineName, word } from "report/words.js";
import { labelDialog } from "serve/forms.js";
import { ask } from "serve/server.js";
import { recordsOf } from "serve/source.js";

function groupChoice(parent, groups) {
  const nameOf = (group) => dotted(...["diagnosis", "stage", "symptom"].map((name) => cell(group, name)));
  const choices = groups.map((group) => [group.id, word("group", nameOf(group), group.throws, group.turnouts)]);
  const select = add(box(parent, "controls"), "select", "", { name: "group", "aria-label": word("label") });
  options(select, choices, groups.find((group) => group.chosen).id);
  select.onchange = () => go("label", select.value);
}

// Returns the card's tick.
function offerCard(parent, record) {
  const { id, turnout, time } = record.row;
  const card = add(parent, "label", "", { class: "offer" });
  const title = add(card, "span");
  const tick = add(title, "input", "", { type: "checkbox", name: `throw-${id}`, value: id });
  tick.checked = recall("ticked", []).includes(id);
  link(title, `${machineName(turnout)} ${toMinute(time)}`, "throw", id);
  sketch(card, record);
  return tick;
}

export async function labelView(parent, like) {
  const found = await ask("offers", { like });
  const groups = rowsOf(found.groups);
  const records = recordsOf(found.offered);
  add(parent, "h2", word("label_title"));
  if (!groups.length) return empty(parent, word("nothing_to_label"));
  note(parent, word("label_note"));
  groupChoice(parent, groups);
  const controls = box(parent, "controls");
  const grid = box(parent, "offers");
  const ticks = records.map((record) => offerCard(grid, record));
  const ticked = () => ticks.filter((tick) => tick.checked).map((tick) => Number(tick.value));
  const showCount = () =>
    Object.assign(apply, { textContent: word("label_throws", ticked().length), disabled: !ticked().length });
  function tickAll(checked) {
    ticks.forEach((tick) => Object.assign(tick, { checked }));
    grid.onchange();
  }
  button(controls, word("tick_all"), () => tickAll(true));
  button(controls, word("tick_none"), () => tickAll(false));
  const apply = button(controls, "", () => labelDialog(ticked(), records[0].row), "primary");
  grid.onchange = () => {
    remember("ticked", ticked());
    showCount();
  };
  showCount();
}
