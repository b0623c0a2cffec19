// Asking the server.
import { isGiven } from "report/data.js";
import { either, word } from "report/words.js";

// Something that the reader is to be told, in their language.
export class Refusal extends Error {}
// A question that the server didn't answer.
export class NoAnswer extends Refusal {}

function addressOf(name, query) {
  const given = Object.entries(query).filter(([key, value]) => isGiven(value) || (key === "turnout" && value === ""));
  const texts = given.map(([key, value]) => [key, Array.isArray(value) ? JSON.stringify(value) : value]);
  return `/api/${name}?${new URLSearchParams(texts)}`;
}

// With a `body` it is a write.
export async function ask(name, query = {}, body = undefined) {
  const posted = body &&
    { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(addressOf(name, query), posted).catch(() => null);
  const answer = await response?.json().catch(() => undefined); // the server may stop in the middle of one
  if (response?.ok && answer !== undefined) return answer;
  if (!response || response.ok) throw body ? new Refusal(word("not_saved")) : new NoAnswer(word("no_server"));
  throw new Refusal(
    answer?.error ? either(answer.error) : word(response.status === 403 ? "no_token" : "server_failed"),
  );
}

// It isn't sent by `fetch`, which doesn't tell its progress.
export function upload(file, onProgress) {
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.open("POST", addressOf("upload", { name: file.name }));
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onloadend = () => {
      if (request.status === 200) resolve();
      else reject(new Refusal(request.response?.error ? either(request.response.error) : word("not_sent", file.name)));
    };
    request.send(file);
  });
}
