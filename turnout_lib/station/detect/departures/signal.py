"""Departures of one signal while the motor runs: its level, a hump, ripple, waves, dips, spikes and its peak."""

import numpy as np

from turnout_lib.station.detect import terms
from turnout_lib.station.detect.columns import COLUMN, EDGES, LEVEL, RIPPLE_SPANS, RUN
from turnout_lib.station.detect.departures.course import Course, stage_at
from turnout_lib.station.detect.departures.departure import GROSS, Departure, Quote, Span, high_or_low
from turnout_lib.station.detect.departures.hump import Hump
from turnout_lib.station.detect.measures import SETTLED_S

#: Ripple is told from peak to peak, which is this many standard deviations.
PEAK_TO_PEAK = 4
#: A dip or a spike is an event of its own if it is this many times both the ripple and the hump that it makes ...
STANDS_OUT = 1.2
#: ... and this many times its opposite: noise goes both ways.
ONE_SIDED = 1.7
#: A fall to under this share of the usual level is a drop-out, however long; a narrow one need only fall by this share.
DROP_OUT = 0.3
#: Ripple throughout the run makes slow swings too. They are waves only at this many times its size.
WAVES_OVER_RIPPLE = 2.5
#: A dip or a spike is a fault from the first size, and a change of the inrush from the second.
GROSS_EVENT, GROSS_PEAK = 0.4, 0.8


class Signal:
    """Decides which of a signal's departures is the cause, in each throw, and which are its side effects."""

    def __init__(self, course: Course, hump: Hump) -> None:
        self.course = course
        self.hump = hump
        self.name = hump.signal
        self.unit = course.units[self.name]
        self.rows = np.arange(len(course.values))
        self.ran = course.ran_its_course & ~course.step_merged
        self.drift = course.change[:, LEVEL[self.name]] - hump.level_change
        #: AC current shows load weakly, so there half the usual size is gross.
        self.gross = np.where(course.shows_load(self.name) < 1, GROSS / 2, GROSS)
        self.height = np.abs(np.expm1(hump.height))

        by_stage = np.array([self._added_texture(f"ripple {stage}") for stage in RIPPLE_SPANS])
        self.ripple = by_stage.max(axis=0)
        self.roughest = by_stage.argmax(axis=0)
        self.throughout = (by_stage > self.ripple / 3).sum(axis=0) >= 2
        self.waves = self._added_texture("waves")
        self.dip = self._added("dip")
        self.spike = self._added("spike")

        self.dipped = self._is_dip()
        self.spiked = self._is_spike()
        # Only one of these leads: a dip or spike, waves, ripple, or else the hump.
        eventful = self.dipped | self.spiked
        rough = (self.ripple > self.height * ~hump.whole) & ~eventful
        self.wavy = (self.waves > 0) & (hump.swings | (self.waves > self.height)) & ~eventful
        self.wavy &= ~rough | (self.waves > self.ripple * np.where(self.throughout, WAVES_OVER_RIPPLE, 1))
        self.rough = rough & ~self.wavy
        self.textured = eventful | self.rough | self.wavy
        # The inrush reaches into the first part, which then moves with it.
        self.by_inrush = hump.local & (hump.top == 0) & (self._added("peak") * hump.height > hump.height**2 / 2)

    def departures(self) -> list[Departure]:
        """All of this module's kinds."""
        events = [self._event(terms.DIP, self.dip, self.dipped), self._event(terms.SPIKE, self.spike, self.spiked)]
        return [self._level(), self._hump(), self._ripple(), self._waves(), *events, self._peak()]

    def _departed(self, measure: str) -> np.ndarray:
        return self.course.departed(f"{self.name} {measure}")

    def _pair(self, measure: str) -> np.ndarray:
        return np.array(self.course.pair(f"{self.name} {measure}"))

    def _added(self, measure: str) -> np.ndarray:
        return np.nan_to_num(self.course.change[:, COLUMN[f"{self.name} {measure}"]])

    def _added_texture(self, measure: str) -> np.ndarray:
        """From peak to peak, as a share of the level; 0 unless it departs."""
        value, usual = PEAK_TO_PEAK * np.exp(self._pair(measure))
        return np.where(self._departed(measure), value - usual, 0)

    def _in_units(self, shares: np.ndarray) -> Quote:
        value, usual = shares * self.course.levels(self.name)
        return Quote(value, usual, self.unit)

    def _is_dip(self) -> np.ndarray:
        hump = self.hump
        not_noise = (self.ripple == 0) | (self.dip > np.maximum(ONE_SIDED * self.spike, STANDS_OUT * self.ripple))
        brief = (self.dip > STANDS_OUT * self.height) | (self.dip > 1 - DROP_OUT) | (hump.narrow & (hump.height < 0))
        between_waves = hump.swings & (hump.height > 0) & (self.dip < 2 * self.height)
        return self._departed("dip") & not_noise & brief & ~between_waves

    def _is_spike(self) -> np.ndarray:
        stands_out = self.spike > STANDS_OUT * np.maximum(self.height, self.ripple)
        return self._departed("spike") & stands_out & (self.spike > ONE_SIDED * self.dip)

    def _level(self) -> Departure:
        change = self.hump.level_change
        quote = Quote(*self.course.levels(self.name), self.unit, drift=self.drift)
        present = self.ran & self.hump.whole
        return Departure(
            "level",
            present,
            terms.WHOLE,
            high_or_low(change),
            np.abs(change),
            self.course.run,
            quote,
            self.gross,
            self.wavy,
        )

    def _hump(self) -> Departure:
        hump = self.hump
        course = self.course
        value, usual = (profile[self.rows, hump.top] for profile in course.profiles(self.name))
        drops_out = value < np.where(hump.narrow, 1 - DROP_OUT, DROP_OUT) * usual
        size = np.abs(hump.height)
        first_s, last_s = (course.seconds_of_part(EDGES[hump.top + edge]) for edge in (0, 1))
        return Departure(
            "hump",
            present=self.ran & hump.local,
            stage=hump.stage,
            symptom=np.where(drops_out, terms.DIP, high_or_low(hump.height)),
            size=np.where(hump.explains_time, np.maximum(size, (course.values - course.expected)[:, RUN]), size),
            span=hump.span,
            quote=Quote(value, usual, self.unit, first_s, self.drift, last_s),
            gross=self.gross,
            companion=self.textured | self.by_inrush,
        )

    def _ripple(self) -> Departure:
        by_stage = np.array([self._pair(f"ripple {stage}") for stage in RIPPLE_SPANS])
        shares = np.where(self.throughout[:, None], [EDGES[0], 1], np.array(list(RIPPLE_SPANS.values()))[self.roughest])
        return Departure(
            "ripple",
            present=self.ran & (self.ripple > 0),
            stage=np.where(self.throughout, terms.WHOLE, np.array(list(RIPPLE_SPANS))[self.roughest]),
            symptom=terms.ROUGH,
            size=self.ripple,
            span=Span(*map(self.course.seconds_at, shares.T)),
            quote=self._in_units(PEAK_TO_PEAK * np.exp(by_stage[self.roughest, :, self.rows].T)),
            companion=~self.rough,
        )

    def _waves(self) -> Departure:
        return Departure(
            "waves",
            present=self._is_told("waves", self.wavy),
            stage=terms.THROWING,
            symptom=terms.ROUGH,
            size=np.maximum(self.waves, self.height * ~self.hump.whole),
            span=Span(*map(self.course.seconds_at, RIPPLE_SPANS[terms.THROWING])),
            quote=self._in_units(PEAK_TO_PEAK * np.exp(self._pair("waves"))),
            companion=~self.wavy,
        )

    def _event(self, symptom: str, size: np.ndarray, leads: np.ndarray) -> Departure:
        span = Span(*(self.course.fact(f"{self.name} {symptom}_{edge}") for edge in Span._fields))
        stage = stage_at(self.course.share_at((span.from_s + span.to_s) / 2))
        quote = self._in_units(self._pair(symptom))
        present = self._is_told(symptom, leads) & ~(self.course.fact("restarted") & (symptom == terms.SPIKE))
        return Departure(symptom, present, stage, symptom, size, span, quote, GROSS_EVENT, ~leads)

    def _is_told(self, measure: str, leads: np.ndarray) -> np.ndarray:
        """A side effect is worth telling only where this signal shows nothing else."""
        return self.ran & self._departed(measure) & (leads | ~(self.hump.local | self.textured))

    def _peak(self) -> Departure:
        value, usual = np.exp(self._pair("peak"))
        change = self._added("peak")
        beside_a_hump = self.hump.local & ~self.by_inrush & ~self.course.clipped(self.name)
        return Departure(
            "peak",
            present=(self._departed("peak") | (self.ran & self.by_inrush)) & ~self.course.dead,
            stage=terms.START,
            symptom=high_or_low(change),
            size=np.abs(change),
            span=Span(self.course.start_s, self.course.start_s + SETTLED_S),
            quote=Quote(value, usual, self.unit),
            gross=GROSS_PEAK,
            companion=~self.ran | self.hump.whole | beside_a_hump,
        )
