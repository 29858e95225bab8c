//! Single questions to an app on the accessibility bus.

use std::{collections::HashMap, time::Duration};

use atspi_common::{Role, State, StateSet};
use reins_desktop::{Area, Point};
use zbus::{
    Connection,
    export::serde::{Serialize, de::DeserializeOwned},
    zvariant::{DynamicType, OwnedObjectPath, OwnedValue, Type},
};

/// An app that takes longer has hung.
const ANSWER_TIME: Duration = Duration::from_secs(2);
const ON_SCREEN: u32 = 0;
const PROPERTIES: &str = "org.freedesktop.DBus.Properties";

type Address = (String, OwnedObjectPath);

/// One object of one app.
#[derive(Clone)]
pub(super) struct Object {
    bus: Connection,
    pub app: String,
    pub path: OwnedObjectPath,
}

#[derive(Default)]
pub(super) struct Naming {
    pub name: String,
    pub description: String,
    pub children: i32,
}

/// The object whose children are the apps.
pub(super) async fn desktop() -> zbus::Result<Object> {
    const BUS: &str = "org.a11y.Bus";
    let session = Connection::session().await?;
    let answer =
        session.call_method(Some(BUS), "/org/a11y/bus", Some(BUS), "GetAddress", &()).await?;
    let address: String = answer.body().deserialize()?;
    let bus =
        zbus::connection::Builder::address(&*address)?.method_timeout(ANSWER_TIME).build().await?;
    let path = "/org/a11y/atspi/accessible/root".try_into()?;
    Ok(Object { bus, app: "org.a11y.atspi.Registry".into(), path })
}

impl Object {
    async fn call<T: DeserializeOwned + Type>(
        &self,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> zbus::Result<T> {
        let answer =
            self.bus.call_method(Some(&*self.app), &self.path, Some(interface), method, arguments);
        answer.await?.body().deserialize()
    }

    pub async fn ask<T: DeserializeOwned + Type>(
        &self,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> zbus::Result<T> {
        self.call(&format!("org.a11y.atspi.{interface}"), method, arguments).await
    }

    pub async fn property<T: TryFrom<OwnedValue>>(&self, interface: &str, name: &str) -> Option<T> {
        let arguments = (format!("org.a11y.atspi.{interface}"), name);
        self.call::<OwnedValue>(PROPERTIES, "Get", &arguments).await.ok()?.try_into().ok()
    }

    fn other(&self, (app, path): Address) -> Option<Self> {
        (!path.ends_with("/null")).then(|| Self { bus: self.bus.clone(), app, path })
    }

    pub async fn process(&self) -> Option<u32> {
        const DAEMON: &str = "org.freedesktop.DBus";
        let daemon = self.other((DAEMON.into(), "/".try_into().ok()?))?;
        daemon.call(DAEMON, "GetConnectionUnixProcessID", &self.app).await.ok()
    }

    pub async fn states(&self) -> zbus::Result<StateSet> {
        let halves: Vec<u32> = self.ask("Accessible", "GetState", &()).await?;
        let bits = halves.iter().rev().fold(0, |bits, half| bits << 32 | u64::from(*half));
        // Without any that a later version has added.
        let known = (0..64).filter_map(|bit| StateSet::from_bits(bits & 1 << bit).ok());
        Ok(known.fold(StateSet::empty(), |all, one| all | one))
    }

    pub async fn is_showing(&self) -> bool {
        self.states().await.is_ok_and(|states| states.contains(State::Showing))
    }

    pub async fn role(&self) -> Role {
        const SWITCH: u32 = 130;
        match self.ask("Accessible", "GetRole", &()).await.unwrap_or_default() {
            SWITCH => Role::ToggleButton,
            number => Role::try_from(number).unwrap_or(Role::Unknown),
        }
    }

    pub async fn naming(&self) -> Naming {
        let (name, description, children) = futures_util::join!(
            self.property("Accessible", "Name"),
            self.property("Accessible", "Description"),
            self.property("Accessible", "ChildCount"),
        );
        Naming {
            name: name.unwrap_or_default(),
            description: description.unwrap_or_default(),
            children: children.unwrap_or_default(),
        }
    }

    /// In the app's own units. Nothing for what is not drawn.
    pub async fn area(&self) -> Option<Area> {
        let (x, y, width, height): (i32, i32, i32, i32) =
            self.ask("Component", "GetExtents", &ON_SCREEN).await.ok()?;
        let area = Area { x, y, width: width.try_into().ok()?, height: height.try_into().ok()? };
        // GTK puts what has scrolled away at the lowest coordinate there is.
        (width > 0 && height > 0 && x.min(y) > i32::MIN / 8).then_some(area)
    }

    /// The app makes an object for each, so ask only one that is known to have few.
    pub async fn children(&self) -> zbus::Result<Vec<Self>> {
        let addresses: Vec<Address> = self.ask("Accessible", "GetChildren", &()).await?;
        Ok(addresses.into_iter().filter_map(|address| self.other(address)).collect())
    }

    pub async fn child(&self, index: i32) -> Option<Self> {
        self.other(self.ask("Accessible", "GetChildAtIndex", &index).await.ok()?)
    }

    pub async fn child_at(&self, Point { x, y }: Point) -> Option<Self> {
        self.other(self.ask("Component", "GetAccessibleAtPoint", &(x, y, ON_SCREEN)).await.ok()?)
    }

    pub async fn text(&self, most: i32) -> Option<String> {
        let count: i32 = self.property("Text", "CharacterCount").await?;
        match count {
            ..=0 => Some(String::new()),
            _ => self.ask("Text", "GetText", &(0, count.min(most))).await.ok(),
        }
    }

    pub async fn label(&self) -> Option<String> {
        const LABELLED_BY: u32 = 2;
        let relations: Vec<(u32, Vec<Address>)> =
            self.ask("Accessible", "GetRelationSet", &()).await.ok()?;
        let (_, labels) = relations.into_iter().find(|(kind, _)| *kind == LABELLED_BY)?;
        self.other(labels.into_iter().next()?)?.property("Accessible", "Name").await
    }

    pub async fn attribute(&self, name: &str) -> Option<String> {
        let mut all: HashMap<String, String> =
            self.ask("Accessible", "GetAttributes", &()).await.ok()?;
        all.remove(name).filter(|value| !value.is_empty())
    }
}
