// The views that the report and the server's page share, by their names in the address.
import { alarmView } from "report/alarms.js";
import { periodView } from "report/period.js";
import { throwsView, throwView } from "report/throws.js";
import { turnoutsView, turnoutView } from "report/turnouts.js";
import { planView, stationsView, stationView } from "report/work.js";

export const SHARED_VIEWS = {
  alarm: alarmView,
  plan: planView,
  stations: stationsView,
  station: stationView,
  period: periodView,
  turnouts: turnoutsView,
  turnout: turnoutView,
  throws: throwsView,
  throw: throwView,
};

// The views that have a tab, and its word.
export const SHARED_TABS = {
  plan: "plan",
  stations: "stations",
  period: "period",
  turnouts: "turnouts",
  throws: "throws",
};
