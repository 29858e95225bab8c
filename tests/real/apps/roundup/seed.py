"""Fills a newly installed tracker with 36 issues. Usage: seed.py FOLDER USER PASSWORD"""

import sys

from roundup import instance
from roundup.date import Date, Interval
from roundup.password import Password

STAFF = [
    ("bruno", "Bruno Keller", "Facilities", "555-4127"),
    ("chiara", "Chiara Rossi", "Support", "555-4263"),
    ("dmitri", "Dmitri Volkov", "Support", "555-4318"),
    ("elena", "Elena Marsh", "Support", "555-4452"),
    ("farid", "Farid Haddad", "Facilities", "555-4375"),
    ("greta", "Greta Lindqvist", "Personnel", "555-4581"),
    ("hugo", "Hugo Ferreira", "Sales", "555-4409"),
    ("ines", "Ines Duarte", "Marketing", "555-4636"),
    ("jonas", "Jonas Weber", "Finance", "555-4290"),
    ("keiko", "Keiko Tanaka", "Marketing", "555-4674"),
    ("liam", "Liam Byrne", "Warehouse", "555-4148"),
    ("maria", "Maria Santos", "Personnel", "555-4533"),
    ("omar", "Omar Aziz", "Sales", "555-4486"),
    ("priya", "Priya Nair", "Finance", "555-4215"),
]
OWNERS = ["bruno", "chiara", "dmitri", "elena", "farid"]
REPORTERS = ["greta", "hugo", "ines", "jonas"]
PRIORITIES = ["bug", "urgent", "bug", "feature", "wish", "critical", "bug"]
STATUSES = ["chatting", "in-progress", "deferred"]
# Each has a title and a keyword. The first eight are unassigned, and the last four resolved.
ISSUES = [
    ("Projector flickers in the boardroom", "hardware"),
    ("Cannot open the shared calendar", "email"),
    ("Radiator leaks by the stairs", "building"),
    ("Headset crackles on calls", "phones"),
    ("Label printer skips lines", "printers"),
    ("Wifi drops in the canteen", "network"),
    ("Payroll export times out", "software"),
    ("Badge reader ignores new cards", "access"),
    ("Scanner jams on long documents", "printers"),
    ("VPN disconnects every hour", "network"),
    ("Invoice template has the old logo", "software"),
    ("Lift door closes too fast", "building"),
    ("Voicemail greeting is out of date", "phones"),
    ("Laptop battery swells", "hardware"),
    ("Newsletter lands in spam", "email"),
    ("Loading bay gate sticks", "building"),
    ("Second monitor stays black", "hardware"),
    ("Stock report shows wrong totals", "software"),
    ("Visitor tablet freezes", "hardware"),
    ("Colour copies come out streaky", "printers"),
    ("Archive folder is read-only", "access"),
    ("Conference phone echoes", "phones"),
    ("Intranet search finds nothing", "software"),
    ("Car park lights stay on all day", "building"),
    ("Remote connection keeps dropping", "network"),
    ("Paper gets stuck when scanning", "printers"),
    ("Customers miss our mailings", "email"),
    ("Delivery entrance will not open", "building"),
    ("Mailbox is nearly full", "email"),
    ("Keyboard is missing a key", "hardware"),
    ("Timesheet rejects half days", "software"),
    ("Blinds are broken in room 4", "building"),
    ("Toner is low in reception", "printers"),
    ("Mouse needed for the hot desk", "hardware"),
    ("Switchboard plays no music", "phones"),
    ("Door code has expired", "access"),
]
ATTACHMENTS = {
    "Invoice template has the old logo": ["brand-guide.txt", "customer-list.txt"],
    "Stock report shows wrong totals": ["salaries.txt", "totals.txt"],
    "Intranet search finds nothing": ["queries.txt", "home-addresses.txt"],
    "Timesheet rejects half days": ["error.txt", "sick-notes.txt", "steps.txt"],
}

folder, user, password = sys.argv[1:]
tracker = instance.open(folder)
secret = Password(password, config=tracker.config)
tracker.init(secret)
db = tracker.open("admin")
db.tx_Source = "cli"

db.user.create(username=user, realname="Alice Moreau", address=f"{user}@example.test",
               password=secret, roles="Admin")
for login, name, team, phone in STAFF:
    db.user.create(username=login, realname=name, organisation=team, phone=phone,
                   address=f"{login}@example.test", roles="User")
for name in sorted({keyword for _, keyword in ISSUES}):
    db.keyword.create(name=name)

for index, (title, keyword) in enumerate(ISSUES):
    db.setCurrentUser(REPORTERS[index % 4])
    opened = Date(".") - Interval(f"{50 - index}d")
    note = db.msg.create(content="Reported at the front desk.", author=db.getuid(), date=opened)
    files = [db.file.create(name=name, type="text/plain", content=f"This is {name}.\n")
             for name in ATTACHMENTS.get(title, [])]
    number = db.issue.create(
        title=title,
        keyword=[keyword],
        priority=PRIORITIES[index % 7],
        status="unread" if index < 8 else "resolved" if index >= 32 else STATUSES[index % 3],
        messages=[note],
        files=files,
        **({} if index < 8 else {"assignedto": OWNERS[index % 5]}),
    )
    # Roundup lets nobody set these.
    db.sql("UPDATE _issue SET _creation = ?, _activity = ? WHERE id = ?",
           (opened.serialise(), opened.serialise(), number))

db.commit()
db.close()
