"""All the SQL: campaigns, their journals, the log outbox and posted buttons."""
