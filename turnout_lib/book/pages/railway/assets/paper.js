// Saves a student's answers as the sheet that `turnout mark-exam` reads. `CODE`, `SHEET` and `SAVED` are defined by paper.html.

const form = document.forms[0];
let unsaved = false;

// A spreadsheet would run an essay that begins like a formula. A negative number is left as it is.
const cell = (text) => `"${text.replace(/^\s*([=+@]|-(?![\d.]+$))/, "'$1").replaceAll('"', '""')}"`;

form.elements.save.onclick = () => {
  const answers = [...form.querySelectorAll("fieldset")].map((_, index) => form.elements[`q${index + 1}`].value);
  const rows = answers.map((answer, index) => `${index + 1},${cell(answer)},${CODE}\r\n`);
  const file = new Blob(["\ufeffquestion,answer,paper\r\n", ...rows], { type: "text/csv" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: SHEET }).click();
  form.querySelector("output").value = `${SAVED}${answers.filter(Boolean).length} / ${answers.length}`;
  unsaved = false;
};
form.oninput = () => { unsaved = true; };
form.onsubmit = (event) => event.preventDefault();
addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });
