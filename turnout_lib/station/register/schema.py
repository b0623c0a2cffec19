"""The store's tables. A released step is never edited: a change to the schema is a further step.

A *moment* is a time on the station's clock, in microseconds from 1970. A throw without a time is given the moment
just after the latest throw that was stored before it.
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

_SECOND = """
-- A copy is a throw as a file gave it, before it met the station's names, clock and other copies. The table of throws is
-- made from the copies of the files that are included, so any file can be taken out again. Files share equal copies.
CREATE TABLE copies (
    id INTEGER PRIMARY KEY, throw INTEGER, curve INTEGER NOT NULL, digest INTEGER NOT NULL, arrival INTEGER,
    operation_id TEXT NOT NULL, turnout TEXT NOT NULL, station TEXT NOT NULL, time INTEGER, direction TEXT NOT NULL,
    machine_type TEXT NOT NULL, interval_s REAL NOT NULL, temperature REAL, label TEXT NOT NULL, utc_offset_h REAL
);
CREATE TABLE copy_runs (import INTEGER, first INTEGER, last INTEGER NOT NULL, PRIMARY KEY (import, first)) WITHOUT ROWID;
CREATE VIEW file_copies AS SELECT import, copies.* FROM copy_runs CROSS JOIN copies ON id BETWEEN first AND last;
ALTER TABLE imports ADD included INTEGER NOT NULL DEFAULT 0;
ALTER TABLE imports ADD is_history INTEGER NOT NULL DEFAULT 0;
ALTER TABLE imports ADD reasons TEXT NOT NULL DEFAULT '[]';
CREATE INDEX imports_by_source ON imports (source);
CREATE INDEX imports_held ON imports (id) WHERE reasons != '[]';
ALTER TABLE throws ADD import INTEGER NOT NULL DEFAULT 0;
ALTER TABLE throws ADD is_history INTEGER NOT NULL DEFAULT 0;

-- Version 1 didn't say whose a replaced curve had been. But it numbered throws in order, and stored a file's new curves
-- before its replacements, so the n-th new curve is the first copy of throw n.
CREATE TEMP TABLE earlier_copies AS
    SELECT row_number() OVER (ORDER BY curve) AS throw, curve, import FROM (
        SELECT curves.id AS curve, import, new, row_number() OVER (PARTITION BY import ORDER BY curves.id) AS place
        FROM curves JOIN imports ON imports.id = import
    ) WHERE place <= new
    UNION SELECT throws.id, curve, curves.import FROM throws JOIN curves ON curves.id = curve;
INSERT INTO copies SELECT
    earlier.curve, throw, earlier.curve, iif(earlier.curve = throws.curve, digest, 0), iif(time IS NULL, moment, NULL),
    operation_id, turnout, station, time, direction, machine_type, interval_s, temperature, label,
    (SELECT value FROM settings WHERE name = 'utc_offset_h')
    FROM earlier_copies AS earlier JOIN throws ON throws.id = throw;
INSERT INTO copy_runs SELECT import, min(curve), max(curve) FROM earlier_copies GROUP BY import;
DROP TABLE earlier_copies;
CREATE INDEX copies_by_content ON copies (digest, time);
UPDATE imports SET included = error = 'null';
UPDATE throws SET import = (SELECT import FROM curves WHERE id = curve);
INSERT INTO settings SELECT 'last_throw', coalesce(max(id), 0) FROM throws;

-- The journal also takes withdrawals, and settings. Those of version 1 stay where they were, with the catalogue's text.
ALTER TABLE entries ADD file INTEGER;
ALTER TABLE entries ADD value TEXT;
-- A visit that maintenance files gave stands while any of those files is included.
CREATE TABLE entry_files (entry INTEGER, import INTEGER, PRIMARY KEY (entry, import)) WITHOUT ROWID;
ALTER TABLE imports ADD visits INTEGER NOT NULL DEFAULT 0;
DROP VIEW standing;
CREATE VIEW standing AS
    SELECT * FROM entries WHERE NOT EXISTS (SELECT 1 FROM entries AS later WHERE later.undoes = entries.id) AND (
        action != 'visit' OR coalesce(
            (SELECT max(included) FROM entry_files JOIN imports ON imports.id = import WHERE entry = entries.id), TRUE
        )
    );
CREATE INDEX entries_by_file ON entries (file) WHERE file IS NOT NULL;
UPDATE settings SET value = json_set(value, '$.catalogue', json_object(
    'name', json_extract(value, '$.catalogue'), 'text', text_of_file(json_extract(value, '$.catalogue'))
)) WHERE name = 'options' AND json_extract(value, '$.catalogue') IS NOT NULL;

-- What a person could see of an alarm. A throw `joined` it after that entry of the journal, with the curve of this `digest`.
ALTER TABLE members ADD joined INTEGER NOT NULL DEFAULT 0;
ALTER TABLE members ADD digest INTEGER;
ALTER TABLE members ADD is_return INTEGER NOT NULL DEFAULT 0;
ALTER TABLE members ADD begins_spell INTEGER NOT NULL DEFAULT 0;
UPDATE members SET digest = (SELECT digest FROM throws WHERE id = throw);
-- Version 1 let an acknowledgement or a closing cover throws that came later. The clock tells which those were.
WITH arrivals AS MATERIALIZED (
    SELECT id AS import, (SELECT coalesce(max(id), 0) FROM entries WHERE datetime(written) < datetime(added)) AS entry FROM imports
)
UPDATE members SET joined = entry FROM (
    SELECT throw AS arrived, min(entry) AS entry FROM file_copies JOIN arrivals USING (import) GROUP BY throw
) WHERE arrived = throw;
DELETE FROM members WHERE joined >= (SELECT max(id) FROM standing WHERE action = 'close' AND alarm = members.alarm);
UPDATE alarms SET throws = 0 WHERE alarm_id NOT IN (SELECT alarm FROM members);
ALTER TABLE alarms DROP withdrawn;
ALTER TABLE alarms ADD raised TEXT;
ALTER TABLE alarms ADD returned_after INTEGER NOT NULL DEFAULT 0;
ALTER TABLE alarms ADD last_import INTEGER;
ALTER TABLE alarms ADD machine INTEGER;
ALTER TABLE alarms ADD second_diagnosis TEXT NOT NULL DEFAULT '';
ALTER TABLE alarms ADD came_back TEXT NOT NULL DEFAULT '';
ALTER TABLE verdicts ADD machine INTEGER;
ALTER TABLE verdicts ADD channel TEXT;
ALTER TABLE verdicts ADD second_diagnosis TEXT;
ALTER TABLE verdicts ADD rise_lock REAL;
ALTER TABLE verdicts ADD rise_unlock REAL;

-- What --notify has sent: the latest news of an alarm or of a file, to the address with this digest.
CREATE TABLE sent (address TEXT, subject TEXT, news INTEGER NOT NULL, PRIMARY KEY (address, subject)) WITHOUT ROWID;
INSERT INTO changes (moment) SELECT moment FROM throws ORDER BY moment LIMIT 1;
"""

#: Step n takes a store from version n to n + 1. A new store takes them all.
STEPS = [_FIRST, _SECOND]
