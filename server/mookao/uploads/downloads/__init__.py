"""A class's bots in one folder or zip: a course site's download, saved submissions, or plain files."""
