<?php
// Fills a DokuWiki with an office's handbook. Usage: seed.php SITE USER PASSWORD

[, $site, $admin, $password] = $argv;

// Each login has a name, a team and an extension.
const STAFF = [
    'bruno' => ['Bruno Keller', 'facilities', 4127],
    'chiara' => ['Chiara Rossi', 'finance', 4263],
    'dmitri' => ['Dmitri Volkov', 'support', 4318],
    'elena' => ['Elena Marsh', 'sales', 4452],
    'farid' => ['Farid Haddad', 'support', 4375],
    'greta' => ['Greta Lindqvist', 'personnel', 4581],
    'hugo' => ['Hugo Ferreira', 'sales', 4409],
    'ines' => ['Ines Duarte', 'marketing', 4636],
    'jonas' => ['Jonas Weber', 'finance', 4290],
    'keiko' => ['Keiko Tanaka', 'marketing', 4674],
    'liam' => ['Liam Byrne', 'facilities', 4148],
    'maria' => ['Maria Santos', 'personnel', 4533],
    'omar' => ['Omar Aziz', 'sales', 4486],
    'priya' => ['Priya Nair', 'finance', 4215],
];

// Each page has its last editor and its text.
const HANDBOOK = [
    'office' => [
        'Kitchen rules' => ['liam', "  * Label your food\n  * The fridge is emptied on Fridays"],
        'Parking' => ['bruno', "  * Bays 1 to 4 are for guests\n  * Show your permit"],
        'Meeting rooms' => ['greta', "  * Book in the shared calendar\n  * Wipe the whiteboard"],
        'Fire safety' => ['bruno', "  * Gather at the quay\n  * Do not use the lift"],
        'Post and parcels' => ['maria', "  * The courier calls at three\n  * Stamps are at reception"],
        'Fax machine' => ['liam', 'Dial 9 for an outside line.'],
        'Smoking room' => ['bruno', 'It is behind the loading bay.'],
    ],
    'finance' => [
        'Expense claims' => ['chiara', "  * Keep every receipt\n  * Claim within 30 days"],
        'Purchase orders' => ['jonas', "  * Get two quotes\n  * Name the cost centre"],
        'Mileage rates' => ['priya', 'We pay 45p a mile for cars.'],
        'Petty cash' => ['chiara', 'The tin is in the safe.'],
    ],
    'personnel' => [
        'Annual leave' => ['greta', "  * Everyone has 27 days\n  * Five may be carried over"],
        'Sick leave' => ['maria', 'Ring your manager before ten.'],
        'Home working' => ['greta', 'Up to two days a week, by agreement.'],
        'Paper timesheets' => ['maria', 'Hand yours in by Monday noon.'],
    ],
    'support' => [
        'Guest wifi' => ['dmitri', 'Reception hands out day vouchers.'],
        'Printing' => ['farid', 'Hold your badge to any printer.'],
        'Laptop loans' => ['dmitri', 'Sign the book, and bring it back within a week.'],
    ],
    'sales' => [
        'Discount policy' => ['elena', 'Above ten percent, ask your manager.'],
        'Trade fairs' => ['hugo', 'The stand is stored in the basement.'],
    ],
    'marketing' => [
        'House style' => ['keiko', 'Write plainly, and use the blue logo.'],
        'Press enquiries' => ['ines', 'Take a number, and promise nothing.'],
    ],
];

// These pages' last edits were slips.
const SLIPS = [
    'Mileage rates' => 'We pay 54p a mile for',
    'Home working' => 'Draft, do not publish.',
    'Laptop loans' => 'asdf',
    'Discount policy' => 'Lunch order: two soups.',
];

const PROJECTS = [
    'New website' => ['ines', 'Replace the site before the summer.', 'The design is agreed.'],
    'Warehouse move' => ['liam', 'Bring all stock under one roof.', 'We are viewing sites.'],
    'Payroll upgrade' => ['jonas', 'Leave the old system by April.', 'Three offers are in.'],
    'Customer survey' => ['keiko', 'Hear from 200 customers.', 'The questions are drafted.'],
];

const FILES = [
    'office' => ['floor-plan.pdf', 'evacuation-route.pdf', 'canteen-menu-2023.pdf'],
    'finance' => ['claim-form.pdf', 'budget-2022.pdf', 'vat-guide.pdf'],
    'personnel' => ['leave-request.pdf', 'holidays-2021.pdf'],
    'support' => ['vpn-setup.pdf', 'pager-manual.pdf'],
    'sales' => ['terms-of-sale.pdf', 'prices-2020.pdf'],
    'marketing' => ['brochure.pdf'],
];

// The groups that may edit each namespace.
const EDITORS = [
    'finance' => ['finance', 'sales'],
    'marketing' => ['marketing', 'finance'],
    'personnel' => ['personnel', 'support'],
    'sales' => ['sales'],
    'support' => ['support', 'facilities'],
];

$hash = password_hash($password, PASSWORD_BCRYPT);
$accounts = "$admin:$hash:Alice Moreau:$admin@example.test:admin,user\n";
foreach (STAFF as $login => [$name, $team]) {
    $accounts .= "$login:$hash:$name:$login@example.test:user,$team\n";
}
file_put_contents("$site/conf/users.auth.php", $accounts);
$rules = "*\t@ALL\t0\n*\t@user\t1\n";
foreach (EDITORS as $space => $groups) {
    foreach ($groups as $group) {
        $rules .= "$space:*\t@$group\t2\n";
    }
}
file_put_contents("$site/conf/acl.auth.php", $rules);

require "$site/inc/init.php";

function save($id, $title, $body, $editor, $summary = 'created')
{
    $_SERVER['REMOTE_USER'] = $editor;
    saveWikiText($id, "====== $title ======\n\n$body\n", $summary);
}

$links = [];
foreach (HANDBOOK as $space => $pages) {
    foreach ($pages as $title => [$editor, $body]) {
        $id = cleanID("$space:$title");
        save($id, $title, $body, $editor);
        $links[$space][] = "[[$id|$title]]";
    }
}
foreach (PROJECTS as $title => [$editor, $aim, $status]) {
    $id = cleanID("projects:$title");
    $sections = ['Aim' => $aim, 'Status' => $status, 'Contact' => STAFF[$editor][0]];
    $parts = array_map(fn($head, $text) => "===== $head =====\n\n$text", array_keys($sections), $sections);
    save($id, $title, implode("\n\n", $parts), $editor);
    $links['projects'][] = "[[$id|$title]]";
}

$phones = '^ Name ^ Team ^ Extension ^';
foreach (STAFF as [$name, $team, $extension]) {
    $phones .= "\n| $name | $team | $extension |";
}
save('office:phone_list', 'Phone list', $phones, 'maria');

$front = 'All that we need to know, in one place. To ring someone, see the [[office:phone_list|Phone list]].';
foreach ($links as $space => $list) {
    $front .= "\n\n===== " . ucfirst($space) . " =====\n\n  * " . implode("\n  * ", $list);
}
save('start', 'Staff handbook', $front, $admin);

// A revision is named after its second.
sleep(1);
foreach (HANDBOOK as $space => $pages) {
    foreach (array_intersect_key(SLIPS, $pages) as $title => $body) {
        save(cleanID("$space:$title"), $title, $body, 'omar', '');
    }
}

foreach (FILES as $space => $names) {
    foreach ($names as $name) {
        io_saveFile(mediaFN("$space:$name"), "%PDF-1.4\n% $name\n%%EOF\n");
    }
}
