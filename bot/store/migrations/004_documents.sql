BEGIN;

-- The rolls that members keep by name. text is as it was typed, so each use reads the sheet afresh.
CREATE TABLE saved_rolls (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    member TEXT NOT NULL,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (campaign, member, name)
) WITHOUT ROWID;

-- LIKE knows nothing of accents, so a search also looks at this plain copy of an entry's accented text.
ALTER TABLE journal ADD COLUMN unaccented TEXT NOT NULL DEFAULT '';
UPDATE journal SET unaccented = unaccented(CAST(entry AS BLOB)) WHERE length(entry) < length(CAST(entry AS BLOB));

-- These find the few entries that a recap is made of, among the many. A query uses one by repeating its condition.
CREATE INDEX story ON journal (campaign, number) WHERE
    instr(entry, '"note"') OR instr(entry, '"chapter closed"') OR instr(entry, '"fight started"') OR
    instr(entry, '"fight closed"') OR instr(entry, '"dead"') OR
    instr(entry, '"unconscious"') OR instr(entry, '"died"') OR instr(entry, '"lives"') OR
    instr(entry, '"replaced"') OR instr(entry, '"added"') OR instr(entry, '"met"') OR instr(entry, '"retired"')
    OR instr(entry, '"recovery"') OR instr(entry, '"at a facility"') OR instr(entry, '"bill paid"') OR
    instr(entry, '"bill reduced"') OR instr(entry, '"joins"') OR instr(entry, '"leaves"') OR instr(entry, '"purse ');
CREATE INDEX chapters ON journal (campaign, number) WHERE instr(entry, '"chapter closed"');
CREATE INDEX reversals ON journal (campaign, number) WHERE instr(entry, '"undone"') OR instr(entry, '"redone"');

-- The id of the latest line of the log that was posted below the panel, which then takes no more lines.
ALTER TABLE panels ADD COLUMN line_below TEXT NOT NULL DEFAULT '';

-- The documents have new fields too, so an earlier Sickbay must refuse the file.
PRAGMA user_version = 4;
COMMIT;
