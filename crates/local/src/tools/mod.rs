//! One file a tool.

use crate::Files;

reins_tool::tools! { Files:
    list::List,
    read::Read,
    search::Search,
    write::Write,
    edit::Edit,
}
