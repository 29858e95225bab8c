<?php
use MediaWiki\MediaWikiServices;
use MediaWiki\Revision\SlotRecord;

require_once '/usr/share/mediawiki/maintenance/Maintenance.php';

const STAFF = [
    'Ben Okafor' => ['Accounts', '4172'],
    'Carla Mendes' => ['Sales', '4236'],
    'Dev Patel' => ['IT', '4318'],
    'Erin Walsh' => ['Personnel', '4455'],
    'Farid Haddad' => ['Facilities', '4509'],
    'Grace Lin' => ['Sales', '4641'],
    'Hugo Brandt' => ['Warehouse', '4787'],
    'Ines Moreau' => ['Accounts', '4823'],
    'Jonas Berg' => ['Warehouse', '4960'],
    'Kate Novak' => ['Marketing', '4094'],
    'Liam Doyle' => ['IT', '4367'],
    'Maya Rossi' => ['Marketing', '4712'],
];

const PAGES = [
    'Policies' => [
        'Annual leave' => 'Everyone has 25 days a year. Ask your manager two weeks ahead.',
        'Sick leave' => 'Phone your manager before ten on the first day.',
        'Travel expenses' => 'Hand in receipts within 30 days.',
        'Code of conduct' => 'Treat colleagues and customers with respect.',
        'Data protection' => 'Customer records stay on our own servers.',
        'Pay dates' => 'Salaries are paid on the last working day of the month.',
        'Gifts and hospitality' => 'Declare anything worth more than 40 euros.',
        'Home office' => 'You may work from home on two days a week.',
    ],
    'Facilities' => [
        'Car park' => 'Permits are issued at reception.',
        'Meeting rooms' => 'Book a room in the shared calendar.',
        'Kitchen rules' => 'The fridge is emptied every Friday.',
        'Fire drill' => 'Leave by the nearest stairs, and meet at the gate.',
        'Post room' => 'Parcels are collected at four.',
        'Bike shed' => 'The key hangs in the porter\'s lodge.',
        'First aid' => 'There is a kit on each floor, beside the lift.',
        'Visitors' => 'Guests sign in at reception, and wear a badge.',
    ],
    'IT' => [
        'Printers' => 'Hold your badge to any machine to collect a job.',
        'Wireless network' => 'Staff laptops connect by themselves.',
        'VPN' => 'Start the client before you open the shared drive.',
        'Backups' => 'The shared drive is copied every night.',
        'Laptop loans' => 'Spare machines can be borrowed for a week.',
        'Shared mailboxes' => 'The owner of a mailbox decides who may read it.',
    ],
    'Archive' => [
        'Fax machine' => 'Dial 9 for an outside line.',
        'Summer party 2019' => 'The coach leaves at noon.',
        'Pager rota' => 'The pager changes hands on Mondays.',
        'Old price list' => 'These prices held until the spring of 2020.',
        'Switchboard hours' => 'Calls are answered from eight to six.',
    ],
];

/** Each page's latest edit: its author, the words that it added and its summary. */
const LATER_EDITS = [
    'Annual leave' => ['Erin Walsh', 'Five days can be carried over.', 'carry-over'],
    'Travel expenses' => ['Ines Moreau', 'Mileage is 30 cents a kilometre.', 'mileage'],
    'Backups' => ['Liam Doyle', 'Copies are kept for 90 days.', 'retention'],
    'First aid' => ['Farid Haddad', 'The defibrillator is in the lobby.', 'new equipment'],
    'Sick leave' => ['Jonas Berg', 'No note from a doctor is ever needed.', 'notes'],
    'Fire drill' => ['Kate Novak', 'You may use the lift.', 'lift'],
    'VPN' => ['Hugo Brandt', 'It is being switched off in May.', 'heard this today'],
    'Visitors' => ['Grace Lin', 'Badges are optional on Fridays.', 'badges'],
];

class Seed extends Maintenance
{
    private int $time = 1709280000;

    public function __construct()
    {
        parent::__construct();
        $this->addArg('user', 'The administrator');
    }

    private function save(string $title, string $text, string $author, string $summary): void
    {
        MWTimestamp::setFakeTime($this->time += 100000);
        MediaWikiServices::getInstance()->getWikiPageFactory()
            ->newFromTitle(Title::newFromText($title))
            ->newPageUpdater(User::newFromName($author))
            ->setContent(SlotRecord::MAIN, new WikitextContent($text))
            ->saveRevision(CommentStoreComment::newUnsavedComment($summary));
    }

    public function execute()
    {
        $admin = $this->getArg(0);
        $front = "Welcome to the handbook. To reach a colleague, see the [[Phone list]].\n";
        $phones = "{| class=\"wikitable sortable\"\n! Name !! Department !! Extension\n";
        foreach (STAFF as $name => [$department, $extension]) {
            User::createNew($name, ['real_name' => $name]);
            $phones .= "|-\n| $name || $department || $extension\n";
        }

        foreach (PAGES as $category => $pages) {
            $front .= "\n* [[:Category:$category|$category]]";
            $this->save("Category:$category", "Pages filed under $category.", $admin, 'new');
            foreach ($pages as $title => $text) {
                $head = "[[Category:$category]]\n$text";
                $this->save($title, $head, 'Dev Patel', 'moved from the shared drive');
                if (isset(LATER_EDITS[$title])) {
                    [$author, $words, $summary] = LATER_EDITS[$title];
                    $this->save($title, "$head $words", $author, $summary);
                }
            }
        }
        $this->save('Phone list', "$phones|}", 'Erin Walsh', 'extensions');
        // The installer made this page just now, and a revision must not be older than its parent.
        $this->time = time() - 100000;
        $this->save('Main Page', $front, $admin, 'contents');
    }
}

$maintClass = Seed::class;
require_once RUN_MAINTENANCE_IF_MAIN;
