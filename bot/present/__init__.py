"""Events and state as words. Nothing here knows where a reply will be shown."""
