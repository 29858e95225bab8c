mod properties;
mod rules;
mod text;

use crate::*;

const SHOP: &str = "https://shop.example";

fn site(text: &str) -> Place {
    Place::Site(text.parse().unwrap())
}

fn on(tier: Tier, address: &str) -> Facts {
    Facts { place: Some(site(address)), ..Facts::new(tier) }
}
