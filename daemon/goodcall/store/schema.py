"""The SQLite schema. A released step is never edited: add another.

A step is SQL, or a function for what SQL cannot do, such as changing the JSON in a column. The function runs inside
the step's transaction, so it neither commits nor calls `executescript`. The backup goes through the same steps.
"""

import sqlite3
from collections.abc import Callable

MIGRATIONS: tuple[str | Callable[[sqlite3.Connection], None], ...] = (
    """
    CREATE TABLE files (
        path TEXT PRIMARY KEY,
        host TEXT,
        fingerprint TEXT,
        signature TEXT,                      -- of the file when it was last read to its end
        cursor BLOB NOT NULL,
        withheld INTEGER NOT NULL DEFAULT 0  -- its last turn was not kept
    );
    CREATE INDEX files_by_fingerprint ON files (fingerprint);

    CREATE TABLE damage (file TEXT NOT NULL, line INTEGER NOT NULL, reason TEXT NOT NULL, PRIMARY KEY (file, line));

    CREATE TABLE checkouts (checkout TEXT PRIMARY KEY, place BLOB NOT NULL);

    CREATE TABLE sessions (
        id TEXT PRIMARY KEY,
        host TEXT NOT NULL,
        active_at TEXT NOT NULL,
        ended INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX open_sessions ON sessions (active_at) WHERE NOT ended;

    CREATE TABLE turns (
        id TEXT PRIMARY KEY,
        replay_key TEXT UNIQUE,
        session TEXT NOT NULL,
        file TEXT NOT NULL,
        ts TEXT NOT NULL,
        live INTEGER NOT NULL,
        verdict TEXT,  -- this and the next two are the screen's; null until it has run
        category TEXT,
        score REAL,
        place BLOB NOT NULL,
        turn BLOB NOT NULL
    );
    CREATE INDEX turns_by_session ON turns (session, ts);
    CREATE INDEX turns_by_file ON turns (file);
    CREATE INDEX turns_by_verdict ON turns (verdict, live, ts);

    CREATE TABLE moments (
        id TEXT PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
        state TEXT NOT NULL,
        category TEXT NOT NULL,
        score REAL NOT NULL,
        found_at TEXT NOT NULL,
        stage TEXT NOT NULL,
        review TEXT NOT NULL,
        wording BLOB,
        writer TEXT
    );
    CREATE INDEX moments_by_stage ON moments (stage);
    CREATE INDEX moments_by_review ON moments (review, state);

    -- The turns that are worth a language model's time. Those with a task wait for it.
    CREATE TABLE model_work (
        id TEXT PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
        task TEXT,
        due_at TEXT,
        failures INTEGER NOT NULL DEFAULT 0,
        problem TEXT,
        correction BLOB,  -- a refused answer, kept for its one retry
        outcome TEXT
    );
    CREATE INDEX waiting_model_work ON model_work (task, due_at) WHERE task IS NOT NULL;

    -- A copy of model-verdicts.jsonl.
    CREATE TABLE model_verdicts (
        id TEXT PRIMARY KEY,
        verdict TEXT NOT NULL,
        category TEXT NOT NULL,
        automatic INTEGER NOT NULL,
        final INTEGER NOT NULL
    ) WITHOUT ROWID;

    -- The ids in each JSONL store, valid while the file has the signature noted in `facts`.
    CREATE TABLE stored (store TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (store, id)) WITHOUT ROWID;

    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    """,
    # A turn's row holds its text, so without these, listing places and counting moments read the whole table.
    """
    CREATE INDEX turns_by_place ON turns (place, session, ts);
    CREATE INDEX turn_times ON turns (id, live, ts);
    """,
    # The turns that were screened before the agent's reply came.
    "CREATE TABLE late_replies (id TEXT PRIMARY KEY REFERENCES turns ON DELETE CASCADE) WITHOUT ROWID",
    # One `phase` in place of `state`, `stage` and `review`, most combinations of which meant nothing.
    """
    ALTER TABLE moments RENAME TO old_moments;
    CREATE TABLE moments (
        id TEXT PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
        phase TEXT NOT NULL CHECK (phase IN ('candidate', 'suggested', 'captured', 'rejected', 'kept', 'closed')),
        source TEXT NOT NULL CHECK (source IN ('live', 'swept')),
        due INTEGER NOT NULL,
        category TEXT NOT NULL,
        score REAL NOT NULL,
        found_at TEXT NOT NULL,
        wording BLOB,
        writer TEXT,
        CHECK (phase NOT IN ('candidate', 'suggested') OR (source = 'swept' AND NOT due)),
        CHECK (wording IS NOT NULL OR writer IS NULL)
    );
    INSERT INTO moments SELECT
        id,
        CASE
            WHEN stage = 'queued' THEN CASE state WHEN 'candidate' THEN state ELSE 'suggested' END
            WHEN review != 'open' THEN review
            WHEN wording IS NULL AND id IN (SELECT id FROM model_verdicts WHERE verdict = 'none') THEN 'rejected'
            ELSE 'captured'
        END,
        CASE WHEN state = 'live' AND stage != 'queued' THEN 'live' ELSE 'swept' END,
        stage = 'due', category, score, found_at, wording, CASE WHEN wording IS NOT NULL THEN writer END
    FROM old_moments WHERE id IN (SELECT id FROM turns);
    DROP TABLE old_moments;
    CREATE INDEX moments_by_phase ON moments (phase);
    CREATE INDEX due_moments ON moments (id) WHERE due;
    """,
    """
    -- Who ran each session's model, as far as its turns say.
    CREATE TABLE session_providers (
        session TEXT NOT NULL,
        provider TEXT NOT NULL,
        PRIMARY KEY (session, provider)
    ) WITHOUT ROWID;
    CREATE TRIGGER provider_of_new_turn AFTER INSERT ON turns WHEN json_valid(CAST(new.turn AS TEXT)) BEGIN
        INSERT OR IGNORE INTO session_providers
        SELECT new.session, json_extract(CAST(new.turn AS TEXT), '$.provider') AS provider WHERE provider NOT NULL;
    END;
    CREATE TRIGGER provider_of_changed_turn AFTER UPDATE OF turn ON turns WHEN json_valid(CAST(new.turn AS TEXT)) BEGIN
        INSERT OR IGNORE INTO session_providers
        SELECT new.session, json_extract(CAST(new.turn AS TEXT), '$.provider') AS provider WHERE provider NOT NULL;
    END;
    CREATE TRIGGER providers_go_with_session AFTER DELETE ON sessions BEGIN
        DELETE FROM session_providers WHERE session = old.id;
    END;

    -- What unfinished model jobs have been answered so far. An answer goes when any turn that it draws on does.
    CREATE TABLE model_answers (
        digest TEXT PRIMARY KEY,  -- of the question, which is not stored
        asked_at TEXT NOT NULL,
        state TEXT NOT NULL DEFAULT 'asked',
        answer BLOB,
        failed_tries INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE model_answer_turns (
        digest TEXT NOT NULL REFERENCES model_answers ON DELETE CASCADE,
        id TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
        PRIMARY KEY (digest, id)
    ) WITHOUT ROWID;
    CREATE INDEX model_answers_by_turn ON model_answer_turns (id);
    CREATE TRIGGER answer_goes_with_turn AFTER DELETE ON model_answer_turns BEGIN
        DELETE FROM model_answers WHERE digest = old.digest;
    END;

    -- The requests that agents in conversations have been handed. No column holds a turn's text.
    CREATE TABLE model_leases (
        name TEXT PRIMARY KEY,
        kind TEXT NOT NULL,
        subject TEXT NOT NULL,
        agent TEXT NOT NULL,
        ends_at TEXT NOT NULL,
        resume BLOB NOT NULL,
        has_input INTEGER NOT NULL,
        answered INTEGER NOT NULL DEFAULT 0
    );
    """,
    # A model's title. The built-in one is derived from the turn.
    "ALTER TABLE moments ADD COLUMN title TEXT",
    """
    -- A copy of kept-out.jsonl.
    CREATE TABLE kept_out (key TEXT PRIMARY KEY) WITHOUT ROWID;

    -- No more of the agent's text is stored in these. It takes the place of files.withheld.
    CREATE TABLE sessions_with_kept_out_turns (session TEXT PRIMARY KEY) WITHOUT ROWID;
    INSERT OR IGNORE INTO sessions_with_kept_out_turns
    SELECT json_extract(CAST(cursor AS TEXT), '$.context.session') AS session FROM files
    WHERE withheld AND json_valid(CAST(cursor AS TEXT));

    -- The copies of indexed turns, as in forks and resends: each one's id and replay key, and its session.
    CREATE TABLE replays (
        key TEXT NOT NULL,
        session TEXT NOT NULL,
        id TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
        PRIMARY KEY (key, session)
    ) WITHOUT ROWID;
    CREATE INDEX replays_by_turn ON replays (id);
    """,
    """
    -- The sessions in which to look for what came of their moments.
    CREATE TABLE outcomes_due (session TEXT PRIMARY KEY);
    INSERT INTO outcomes_due SELECT session FROM turns JOIN moments USING (id) GROUP BY session ORDER BY max(ts);
    CREATE TRIGGER new_moment_needs_outcome BEFORE INSERT ON moments
    WHEN NOT EXISTS (SELECT 1 FROM moments WHERE id = new.id) BEGIN
        INSERT OR REPLACE INTO outcomes_due SELECT session FROM turns WHERE id = new.id;
    END;

    -- The transcripts whose indexed turns are to be compared with what today's readers find.
    CREATE TABLE rereads (file TEXT PRIMARY KEY) WITHOUT ROWID;
    """,
    """
    ALTER TABLE model_leases ADD COLUMN session TEXT;  -- the agent's own conversation, if its host names it
    ALTER TABLE model_leases ADD COLUMN given_at TEXT;
    """,
    """
    -- What search looks through: a turn's own words, or the title and wording of a moment or an entry.
    CREATE TABLE search_texts (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL,
        is_wording INTEGER NOT NULL,
        text TEXT NOT NULL,
        UNIQUE (id, is_wording)
    );
    CREATE INDEX search_wording ON search_texts (id) WHERE is_wording;
    CREATE VIRTUAL TABLE search_words USING fts5 (
        text, content = search_texts, content_rowid = number, tokenize = 'porter unicode61 remove_diacritics 2'
    );
    CREATE TABLE search_vectors (number INTEGER PRIMARY KEY, vector BLOB);
    CREATE INDEX missing_vectors ON search_vectors (number) WHERE vector IS NULL;
    CREATE TRIGGER new_search_text AFTER INSERT ON search_texts BEGIN
        INSERT INTO search_words (rowid, text) VALUES (new.number, new.text);
        INSERT INTO search_vectors (number) VALUES (new.number);
    END;
    CREATE TRIGGER deleted_search_text AFTER DELETE ON search_texts BEGIN
        INSERT INTO search_words (search_words, rowid, text) VALUES ('delete', old.number, old.text);
        DELETE FROM search_vectors WHERE number = old.number;
        INSERT OR IGNORE INTO facts VALUES ('search_has_remains', 'yes');
    END;

    -- The turns whose words are yet to be indexed.
    CREATE TABLE search_due (id TEXT PRIMARY KEY) WITHOUT ROWID;
    INSERT INTO search_due SELECT id FROM turns;
    CREATE TRIGGER search_new_turn AFTER INSERT ON turns BEGIN
        INSERT OR IGNORE INTO search_due VALUES (new.id);
    END;
    CREATE TRIGGER search_changed_turn AFTER UPDATE OF turn ON turns
    WHEN CASE WHEN json_valid(CAST(old.turn AS TEXT)) AND json_valid(CAST(new.turn AS TEXT))
        THEN json_extract(CAST(old.turn AS TEXT), '$.text', '$.pastes')
            IS NOT json_extract(CAST(new.turn AS TEXT), '$.text', '$.pastes')
        ELSE 1 END
    BEGIN
        DELETE FROM search_texts WHERE id = new.id AND NOT is_wording;
        INSERT OR IGNORE INTO search_due VALUES (new.id);
    END;
    CREATE TRIGGER search_deleted_turn AFTER DELETE ON turns BEGIN
        DELETE FROM search_texts WHERE id = old.id;
        DELETE FROM search_due WHERE id = old.id;
        DELETE FROM facts WHERE name = 'search_wording_version';
    END;
    CREATE TRIGGER search_saved_moment AFTER INSERT ON moments BEGIN
        DELETE FROM facts WHERE name = 'search_wording_version';
    END;
    CREATE TRIGGER search_changed_moment AFTER UPDATE OF title, wording ON moments BEGIN
        DELETE FROM facts WHERE name = 'search_wording_version';
    END;
    CREATE TRIGGER search_deleted_moment AFTER DELETE ON moments BEGIN
        DELETE FROM facts WHERE name = 'search_wording_version';
    END;
    """,
)
