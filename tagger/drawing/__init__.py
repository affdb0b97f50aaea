"""Pictures and pages made from plain numbers. Every text in them is escaped."""
