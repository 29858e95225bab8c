use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const CLEAN: &str = "name,day,amount\nZoë Müller,2024-03-15,1234.5\n\"Bob, Jr\",2024-04-02,-87.25\nÉmile,2024-11-28,20000\n";

/// The table as "name TYPE" and then its cells, with its notes.
fn check_with(bytes: &[u8], options: &Options) -> Result<(Vec<String>, String), String> {
    let table = read_delimited(bytes, options)?;
    let header = table.columns.iter().map(|column| format!("{} {}", column.name, column.sql_type));
    let rows = csv::ReaderBuilder::new()
        .delimiter(table.separator)
        .from_reader(&table.text[..])
        .into_records();
    let rows: Vec<String> =
        rows.map(|row| row.unwrap().iter().collect::<Vec<_>>().join("|")).collect();
    assert_eq!(rows.len() as u64, table.rows);
    Ok((
        [header.collect::<Vec<_>>().join("|")].into_iter().chain(rows).collect(),
        table.notes.join("\n"),
    ))
}

fn check(text: &str) -> Result<(Vec<String>, String), String> {
    check_with(text.as_bytes(), &Options::default())
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_table() {
    let expected = [
        "name VARCHAR|day DATE|amount DOUBLE",
        "Zoë Müller|2024-03-15|1234.5",
        "Bob, Jr|2024-04-02|-87.25",
        "Émile|2024-11-28|20000",
    ];
    let german = "name;day;amount\r\nZoë Müller;15.03.2024;1.234,50\r\nBob, Jr;02.04.2024;-87,25\r\nÉmile;28.11.2024;20.000,00\r\n";
    let texts = [
        CLEAN.into(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r")),
        format!("sep=;\n{german};;\n"),
        format!("Sales report\n\n{CLEAN}Total,,21147.25\n"),
        format!("Exported by,Ada\nOn,2024-12-01\n\n{CLEAN}\nMade with Books 3\n"),
        format!("Who,Sale\n{}", CLEAN.replace('\n', ",\n").replace("Émile", " \n,,\nÉmile")),
        "name, day, amount\nZoë Müller, 15/03/2024, \"$1,234.50\"\n \"Bob, Jr\", 02/04/2024, ($87.25)\nÉmile, 28/11/2024, \"$20,000\"".into(),
        "name\tday\tamount\nZoë Müller\t3/15/24\t1 234,5\nBob, Jr\tApr 2, 2024\t−87,25\nÉmile\t28-Nov-2024\t20 000\n".into(),
    ];
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = german.chars().map(|c| c as u8).collect();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin]) {
        assert_eq!(
            check_with(&bytes, &Options::default()).unwrap().0,
            expected,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn what_can_be_read_two_ways_is_refused_until_it_is_settled() {
    let dates = "a,day\nx,01/02/2024\ny,03/04/2024\n";
    let numbers = "a;n\nx;1.234\ny;12\n";
    assert!(
        check(dates)
            .unwrap_err()
            .contains("\"01/02/2024\" on line 2 may have the day or the month first")
    );
    assert!(check(numbers).unwrap_err().contains("\"1.234\" on line 2 may have a decimal mark"));
    assert!(check("a,n\nx,\"1,234\"\n").is_err());
    let options = Options {
        decimal: Some(Decimal::Comma),
        date_order: Some(DateOrder::MonthFirst),
        ..Options::default()
    };
    assert_eq!(
        [dates, numbers].map(|text| check_with(text.as_bytes(), &options).unwrap().0[1].clone()),
        ["x|2024-01-02", "x|1234"]
    );
    assert_eq!(check("a,n\nx,1.234\n").unwrap().0[1], "x|1.234");
    assert_eq!(check("m;n\n0,5;1.234\n").unwrap().0[1], "0.5|1234");
}

#[test]
fn a_cell_far_down_the_file_counts_as_much_as_the_first() {
    let long = |last: &str| check(&format!("a,n\n{}x,{last}\n", "x,12\n".repeat(30_000))).unwrap();
    assert_eq!(long("1.5").0[0], "a VARCHAR|n DOUBLE");
    assert!(long("007").1.contains("\"007\" on line 30002 does not fit"));
    assert_eq!(long("n/a").0[..1], ["a VARCHAR|n BIGINT"]);
}

#[test]
fn nothing_is_taken_for_what_it_only_resembles() {
    for (text, expected) in [
        (
            "zip,phone,id,v\n01234,+4930123456,12345678901234567890,1.2.10\n",
            "zip VARCHAR|phone VARCHAR|id VARCHAR|v VARCHAR",
        ),
        ("country,2022,2023\nNA,1,2\nFR,3,4\n", "country VARCHAR|2022 BIGINT|2023 BIGINT"),
        ("amount\n1,5\n2,25\n", "amount DOUBLE"),
        ("1,Ada,2.5\n2,Bob,3\n", "column1 BIGINT|column2 VARCHAR|column3 DOUBLE"),
        ("a,A,price\nx,y,$1\nx,y,€1\n", "a VARCHAR|A_2 VARCHAR|price VARCHAR"),
        ("at,ok\n2024-01-02T03:04:05Z,TRUE\n", "at TIMESTAMPTZ|ok BOOLEAN"),
    ] {
        assert_eq!(check(text).unwrap().0[0], expected);
    }
    assert_eq!(check("firm,sales\nShell,5\nBP,4\nTotal,3\n").unwrap().0.len(), 4);
    assert_eq!(check("a,at\nx,1/31/2024 1:05 PM\n").unwrap().0[1], "x|2024-01-31 13:05:00");
}

#[test]
fn a_broken_file_is_refused_with_its_line() {
    for (text, cause) in [
        ("a,b\n\n1,2\n1,2\n1,2,3\n", "Line 5 has 3 fields"),
        ("a,b,c\n1,2,3\n1,\"x,3\n4,5,6\n", "Line 3 opens a quote"),
        ("a,b\n1,y\n1,\"x\n4,5\n6,7\n", "Line 3 opens a quote"),
        (" \n", "empty"),
    ] {
        assert!(check(text).unwrap_err().contains(cause), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_a_rectangular_table_or_an_error(text in "([,;\t\"\n\r é€:/.-]|[0-9]{1,4}|Total|n/a|Mar|sep=){0,40}") {
        if let Ok((lines, _)) = check(&text) {
            let widths: Vec<usize> = lines.iter().map(|line| line.matches('|').count()).collect();
            prop_assert!(widths.iter().all(|width| *width == widths[0]));
        }
    }

    #[test]
    fn a_number_keeps_its_value_in_every_convention(whole in -9_999_999_i64..9_999_999, cents in 1..100_u8, marks in prop::sample::select(&[(",", "."), (".", ","), ("\u{a0}", ","), ("'", "."), ("", ",")][..])) {
        let digits: Vec<char> = whole.abs().to_string().chars().collect();
        let grouped = digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(marks.0);
        let (lines, _) = check(&format!("a;n\nx;{}{grouped}{}{cents:02}\n", if whole < 0 { "-" } else { "" }, marks.1)).unwrap();
        prop_assert_eq!(lines[1][2..].parse::<f64>().unwrap(), format!("{whole}.{cents:02}").parse::<f64>().unwrap());
    }
}

#[test]
fn short_rows_and_a_late_stray_keep_their_columns_in_a_long_file() {
    let row = |number: usize| match number {
        9000 => "9000,2024-01-01,lots\n".into(),
        _ if number % 7 == 6 => format!("{number},2024-01-01\n"),
        _ => format!("{number},2024-01-01,2.5\n"),
    };
    let (table, notes) =
        check(&format!("id,day,amount\n{}", (0..10_000).map(row).collect::<String>())).unwrap();
    assert_eq!((&*table[0], table.len()), ("id BIGINT|day DATE|amount VARCHAR", 10_001));
    assert!(notes.contains("\"lots\" on line 9002"), "{notes}");
}
