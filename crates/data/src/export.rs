use crate::Chart;

pub fn to_csv(Chart { x, labels, series, .. }: &Chart) -> Vec<u8> {
    let header = [x].into_iter().chain(series.iter().map(|series| &series.name)).cloned().collect();
    let row = |(at, label): (usize, &String)| {
        let values = series
            .iter()
            .map(|series| series.values[at].map(|value| value.to_string()).unwrap_or_default());
        [label.clone()].into_iter().chain(values).collect()
    };
    reins_formats::delimited::to_csv([header].into_iter().chain(labels.iter().enumerate().map(row)))
}
