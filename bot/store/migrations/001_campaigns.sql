BEGIN;

CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY,
    server TEXT NOT NULL,
    seat TEXT NOT NULL,
    scene TEXT NOT NULL
);
CREATE UNIQUE INDEX one_campaign_a_server ON campaigns (server);

CREATE TABLE characters (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    id INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (campaign, id)
) WITHOUT ROWID;

-- cause is the interaction or button behind an entry, so that neither can act twice.
-- about lists the ids of the characters in it, as ,1,4, for /history.
CREATE TABLE journal (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    number INTEGER NOT NULL,
    cause TEXT,
    member TEXT NOT NULL,
    public INTEGER NOT NULL,
    about TEXT NOT NULL,
    entry TEXT NOT NULL,
    UNIQUE (campaign, number),
    UNIQUE (campaign, cause)
);

-- Entries still to reach the log. answered_in is the channel of the public reply, if there was one.
-- With a receipt, that is the log channel, and the reply may be there already.
CREATE TABLE outbox (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    number INTEGER NOT NULL,
    answered_in TEXT,
    receipt TEXT,
    PRIMARY KEY (campaign, number)
) WITHOUT ROWID;

-- What the buttons of one reply do.
CREATE TABLE offers (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    reply TEXT NOT NULL,
    made INTEGER NOT NULL DEFAULT (CAST(strftime('%s', 'now') AS INTEGER)),
    body TEXT NOT NULL,
    PRIMARY KEY (campaign, reply)
) WITHOUT ROWID;

-- shown is the latest entry that the message reflects.
CREATE TABLE boards (
    campaign INTEGER PRIMARY KEY REFERENCES campaigns ON DELETE CASCADE,
    channel TEXT NOT NULL,
    message TEXT NOT NULL,
    shown INTEGER NOT NULL
);

-- An export that waits for a referee's yes before it replaces the campaign.
CREATE TABLE uploads (
    campaign INTEGER PRIMARY KEY REFERENCES campaigns ON DELETE CASCADE,
    content BLOB NOT NULL
);

PRAGMA application_id = 1397310283; -- "SICK"
PRAGMA user_version = 1;
COMMIT;
