"""The kinds of event, working, timer and remark, as classes, so that mypy checks each name and its facts."""
