require "./config/application"

# Loading every model would ask for tables that are not there yet.
Rails.application.config.before_initialize { |app| app.config.eager_load = false }
Rails.application.initialize!

STAFF = [
  "Ben Okafor", "Carla Mendes", "Dev Patel", "Erin Walsh", "Farid Haddad", "Grace Lin",
].freeze
# They are in no project yet.
NEWCOMERS = ["Hugo Brandt", "Ines Moreau", "Jonas Berg", "Kate Novak"].freeze
CONTRACTORS = ["Liam Doyle", "Maya Rossi", "Noah Fischer", "Olga Petrova"].freeze

ISSUES = {
  "Help Desk" => [
    "Printer jams on the second floor", "VPN drops every hour", "Shared calendar is read-only",
    "Replace the reception monitor", "Spam filter blocks invoices", "Headset has no sound",
    "Laptop battery swells", "Scanner saves blank pages",
  ],
  "Office Move" => [
    "Book the removal van", "Label the archive boxes", "Order standing desks",
    "Cancel the cleaning contract", "Measure the server room", "Redirect the post",
    "Return the parking permits",
  ],
  "Company Website" => [
    "Contact form loses messages", "Update the team photos", "Renew the certificate",
    "Footer links are broken", "Translate the careers page", "Cookie banner hides the menu",
    "Compress the product videos",
  ],
  "Payroll Upgrade" => [
    "Overtime is rounded down", "Import last year's payslips", "Test the bank export",
    "Train the accounts team", "Pension rates are out of date", "Agree a cut-over weekend",
  ],
}.freeze
FINISHED_PROJECTS = ["Fax Retirement", "Trade Fair 2019", "Pager Trial", "Canteen Survey"].freeze

ActiveRecord::Migration.verbose = false
ActiveRecord::Base.connection.execute("PRAGMA synchronous = OFF")
ActiveRecord::Base.connection.migration_context.migrate
ActiveRecord::Base.descendants.each(&:reset_column_information)
Redmine::DefaultData::Loader.load("en")

Setting.app_title = "Harbour Trading"
Setting.welcome_text = "Projects and requests for all staff."
Setting.login_required = "1"
Setting.gravatar_enabled = "0"
Setting.notified_events = []
ActionMailer::Base.perform_deliveries = false

login, password = ARGV
admin = User.find_by!(login: "admin")
admin.update!(
  login: login, password: password, must_change_passwd: false,
  firstname: "Alice", lastname: "Archer", mail: "#{login}@example.test"
)
User.current = admin

users = (STAFF + NEWCOMERS + CONTRACTORS).to_h do |name|
  first, last = name.split
  login = "#{first[0]}#{last}".downcase
  mail = "#{login}@example.test"
  [name, User.create!(login: login, firstname: first, lastname: last, mail: mail)]
end
staff = users.values_at(*STAFF)
manager, developer = ["Manager", "Developer"].map { |name| Role.find_by!(name: name) }

def create_project(name)
  Project.create!(name: name, identifier: name.parameterize, description: "All work on: #{name}.")
end

ISSUES.each do |name, subjects|
  project = create_project(name)
  Member.create!(project: project, principal: admin, roles: [manager])
  staff.each { |user| Member.create!(project: project, principal: user, roles: [developer]) }
  subjects.each do |subject|
    number = Issue.count + 1
    author = staff[(number + 2) % staff.size]
    issue = Issue.create!(
      project: project.reload, tracker: Tracker.sorted[number % 3], subject: subject,
      description: "Raised by #{author.firstname} at the weekly meeting.",
      author: author, assigned_to: staff[number % staff.size],
      start_date: Date.new(2024, 3, 1), due_date: Date.new(2031, 3, 1) + number * 5
    )
    TimeEntry.create!(
      issue: issue, user: issue.assigned_to, author: issue.assigned_to, hours: 1 + number * 0.25,
      activity: TimeEntryActivity.first, spent_on: Date.new(2024, 3, 1) + number
    )
    raised = Time.utc(2024, 3, 1, 9) + number.days
    Issue.where(id: issue.id).update_all(created_on: raised, updated_on: raised)
  end
end
FINISHED_PROJECTS.each { |name| create_project(name) }

# Otherwise pages would say "1 minute ago" or "2 minutes ago" by the speed of the machine.
long_ago = Time.utc(2024, 4, 2, 9)
[Project, TimeEntry, User].each do |model|
  model.update_all(created_on: long_ago, updated_on: long_ago)
end
