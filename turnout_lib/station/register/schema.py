"""The store's tables. A released step is never edited: a change to the schema is a further step.

A *moment* is a time on the station's clock, in microseconds from 1970. A throw without a time has the moment of its arrival
among the others.
"""

#: Marks the file as ours, in SQLite's header: "TRNT".
APPLICATION_ID = 0x54524E54

_FIRST = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- What was read. Curves are kept whole, so that a later release can measure them again.
CREATE TABLE imports (
    id INTEGER PRIMARY KEY, added TEXT NOT NULL, source TEXT NOT NULL, stamp TEXT DEFAULT '', simulated INTEGER DEFAULT 0,
    throws INTEGER DEFAULT 0, new INTEGER DEFAULT 0, reading TEXT DEFAULT 'null', error TEXT DEFAULT 'null'
);
CREATE TABLE curves (
    id INTEGER PRIMARY KEY, import INTEGER NOT NULL, channels TEXT NOT NULL, samples BLOB NOT NULL
);
CREATE TABLE throws (
    id INTEGER PRIMARY KEY, operation_id TEXT NOT NULL, turnout TEXT NOT NULL, station TEXT NOT NULL, time INTEGER,
    moment INTEGER NOT NULL, direction TEXT NOT NULL, machine_type TEXT NOT NULL, interval_s REAL NOT NULL, temperature REAL,
    label TEXT NOT NULL, curve INTEGER NOT NULL, digest INTEGER NOT NULL, measures INTEGER
);
CREATE INDEX throws_in_order ON throws (moment);
CREATE INDEX throws_by_operation ON throws (operation_id);
CREATE INDEX throws_unmeasured ON throws (id) WHERE measures IS NULL;
CREATE INDEX throws_labelled ON throws (id) WHERE label != '';

-- What people wrote. Entries are only ever added: an undo is one more.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, written TEXT NOT NULL, author TEXT NOT NULL, action TEXT NOT NULL, alarm INTEGER, turnout TEXT,
    time INTEGER, until INTEGER, name TEXT NOT NULL, note TEXT NOT NULL, undoes INTEGER UNIQUE
);
CREATE INDEX entries_by_alarm ON entries (alarm, action);
CREATE INDEX entries_by_action ON entries (action, turnout);
CREATE TABLE entry_throws (throw INTEGER, entry INTEGER, PRIMARY KEY (throw, entry)) WITHOUT ROWID;
CREATE INDEX throws_of_entry ON entry_throws (entry);
CREATE TRIGGER entries_stay BEFORE DELETE ON entries BEGIN SELECT RAISE(ABORT, 'entries are kept'); END;
CREATE TRIGGER entries_stand BEFORE UPDATE ON entries BEGIN SELECT RAISE(ABORT, 'entries are kept'); END;
CREATE VIEW standing AS
    SELECT * FROM entries WHERE NOT EXISTS (SELECT 1 FROM entries AS later WHERE later.undoes = entries.id);
CREATE TABLE models (
    id INTEGER PRIMARY KEY, made TEXT NOT NULL, facts TEXT NOT NULL, last_entry INTEGER NOT NULL, file BLOB NOT NULL
);

-- Alarms keep their numbers and their throws, whatever is judged again.
CREATE TABLE alarms (
    alarm_id INTEGER PRIMARY KEY, turnout TEXT NOT NULL, signs TEXT, recurrence_of INTEGER,
    opened INTEGER, latest INTEGER, last_moment INTEGER, throws INTEGER, lead INTEGER, withdrawn INTEGER NOT NULL DEFAULT 0,
    status TEXT, diagnosis TEXT, diagnosis_zh TEXT, basis TEXT, stage TEXT, symptom TEXT, reason TEXT, reason_zh TEXT,
    likely_cause TEXT, likely_cause_zh TEXT, check_first TEXT, check_first_zh TEXT, ending TEXT
);
CREATE TABLE members (throw INTEGER PRIMARY KEY, alarm INTEGER NOT NULL);
CREATE INDEX members_of_alarm ON members (alarm);

-- What the detector works out. All of it can be worked out again from the tables above.
CREATE TABLE changes (id INTEGER PRIMARY KEY AUTOINCREMENT, moment INTEGER NOT NULL);
CREATE TABLE measures (id INTEGER PRIMARY KEY AUTOINCREMENT, parquet BLOB NOT NULL);
CREATE TABLE checkpoints (through INTEGER PRIMARY KEY, memory BLOB NOT NULL, recent BLOB NOT NULL);
CREATE TABLE verdicts (
    id INTEGER PRIMARY KEY, turnout TEXT NOT NULL, moment INTEGER NOT NULL, status TEXT NOT NULL,
    diagnosis TEXT, diagnosis_zh TEXT, confidence REAL, basis TEXT, stage TEXT, symptom TEXT, from_s REAL, to_s REAL,
    reason TEXT, reason_zh TEXT, likely_cause TEXT, likely_cause_zh TEXT, check_first TEXT, check_first_zh TEXT, score REAL,
    reference TEXT, reference_id TEXT, start_s REAL, step_checked INTEGER, position_checked INTEGER, event_id TEXT,
    ending TEXT, turnout_group TEXT, rise_level REAL, rise_power REAL, rise_time REAL
);
CREATE INDEX verdicts_in_order ON verdicts (moment);
CREATE INDEX verdicts_of_turnout ON verdicts (turnout, moment, status);
CREATE INDEX verdicts_flagged ON verdicts (moment, status, turnout) WHERE status IN ('warning', 'fault');
CREATE INDEX verdicts_explained ON verdicts (moment) WHERE status = 'explained';
CREATE INDEX verdicts_of_event ON verdicts (event_id) WHERE event_id != '';
CREATE TABLE reference_rows (reference_id TEXT PRIMARY KEY, content TEXT NOT NULL);
CREATE TABLE events (
    event_id TEXT PRIMARY KEY, station TEXT, cause TEXT, start INTEGER, end INTEGER, turnouts INTEGER, throws INTEGER,
    reason TEXT, reason_zh TEXT
);
CREATE TABLE turnouts (turnout TEXT PRIMARY KEY, station TEXT NOT NULL, summary TEXT, ahead TEXT);
"""

#: Step n takes a store from version n to n + 1. A new store takes them all.
STEPS = [_FIRST]
