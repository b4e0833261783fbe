/** How a visit ends. Success is shown only from the server's reply, which it sends once the entry is stored. */

import { byId, write } from "../elements.js";
import { explain } from "../request.js";
import { play } from "../sound.js";
import { pause, show, takePressed } from "./screen.js";
import { call } from "./server.js";
import { timeOfDay } from "./upkeep.js";

const NOTICE_MS = 2500;

/** @type {Record<string, () => [string, string]>} Any other reason is shown as "not recognised". */
const REJECTIONS = {
  no_turn: () => [gettext("No turn was seen"), gettext("Turn your head when the arrow shows.")],
  flat_picture: () => [gettext("No turn was seen"), gettext("Turn your head a little further.")],
  wrong_way: () => [gettext("That was the other way"), gettext("Turn the way the arrow points.")],
  early_turn: () => [gettext("That was too soon"), gettext("Face the camera until the arrow shows.")],
  fake: () => [gettext("This looks like a screen or a print"), gettext("Nothing was recorded. You can use your PIN.")],
  face_changed: () => [gettext("One person at a time"), gettext("Nothing was recorded.")],
  no_clear_view: () => [gettext("No clear view"), gettext("Face the camera in good light.")],
};

/** @param {string} reason */
export function showRejection(reason) {
  const [headline, detail] = REJECTIONS[reason]?.() ?? [gettext("Not recognised"), gettext("Nothing was recorded.")];
  show("refused", headline, detail, ["again", "use-pin"]);
}

/** @param {number} total In minutes. */
function dayTotal(total) {
  const parts = { hours: Math.floor(total / 60), minutes: total % 60 };
  return interpolate(gettext("%(hours)s h %(minutes)s min today"), parts, true);
}

/** @param {import("./server.js").Recorded} recorded */
function showEntry({ person, check_in: { direction, at, repeated, can_swap, day_minutes } }) {
  const words = {
    in: repeated ? gettext("Already checked in at %s") : gettext("Checked in at %s"),
    out: repeated ? gettext("Already checked out at %s") : gettext("Checked out at %s"),
  };
  write(byId("swap"), direction === "in" ? gettext("I am leaving") : gettext("I am arriving"));
  const detail = interpolate(words[direction], [timeOfDay(at)]) + (day_minutes ? `\n${dayTotal(day_minutes)}` : "");
  if (repeated) show("repeated", person.name, detail, []);
  else show(direction, person.name, detail, can_swap ? ["undo", "swap"] : ["undo"]);
  play(repeated ? "prompt" : "success");
}

/**
 * Show an entry, and let the person undo or swap it.
 * @param {import("./server.js").Recorded} recorded
 * @param {() => Promise<void>} linger Resolves when the screen is wanted for the next person.
 * @returns {Promise<boolean>} Whether they left it standing.
 */
export async function offerChanges(recorded, linger) {
  try {
    for (;;) {
      takePressed();
      showEntry(recorded);
      await linger();
      const action = takePressed();
      if (action !== "undo" && action !== "swap") return true;
      recorded = await call(action, { receipt: recorded.check_in.receipt ?? "" });
      if (action === "undo") break;
    }
    show("undone", gettext("Undone"), gettext("That entry does not count."), []);
  } catch (error) {
    show("trouble", gettext("The change is not confirmed"), explain(error), []);
    play("failure");
  }
  takePressed();
  await pause(NOTICE_MS);
  return false;
}
