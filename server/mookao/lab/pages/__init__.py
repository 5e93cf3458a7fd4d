"""What the lab's pages share: templates, two languages and cards. Each page is a single file."""
