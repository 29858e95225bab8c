//! One picture from a PipeWire stream. Nothing is streamed between two of them.

use std::{cell::RefCell, io::Cursor, os::fd::OwnedFd, rc::Rc, time::Duration};

use pipewire::{
    context::ContextRc,
    main_loop::MainLoopRc,
    properties::properties,
    spa::{
        param::{
            ParamType,
            format::{FormatProperties, MediaSubtype, MediaType},
            video::{VideoFormat, VideoInfoRaw},
        },
        pod::{self, Pod, serialize::PodSerializer},
        utils::{Direction, SpaTypes},
    },
    stream::{StreamFlags, StreamRc},
};
use reins_desktop::Pixels;

const PATIENCE: Duration = Duration::from_secs(5);

type Failure = Box<dyn std::error::Error>;

fn wanted_format() -> Result<Vec<u8>, Failure> {
    let format = pod::object!(
        SpaTypes::ObjectParamFormat,
        ParamType::EnumFormat,
        pod::property!(FormatProperties::MediaType, Id, MediaType::Video),
        pod::property!(FormatProperties::MediaSubtype, Id, MediaSubtype::Raw),
        pod::property!(
            FormatProperties::VideoFormat,
            Choice,
            Enum,
            Id,
            VideoFormat::BGRx,
            VideoFormat::BGRx,
            VideoFormat::BGRA
        ),
    );
    Ok(PodSerializer::serialize(Cursor::new(Vec::new()), &pod::Value::Object(format))?
        .0
        .into_inner())
}

fn pixels_of(bytes: &[u8], stride: usize, format: &VideoInfoRaw) -> Option<Pixels> {
    let (width, height) = (format.size().width, format.size().height);
    let mut rgba = Vec::with_capacity(width as usize * height as usize * 4);
    for row in bytes.chunks(stride.max(1)).take(height as usize) {
        rgba.extend_from_slice(row.get(..width as usize * 4)?);
    }
    for pixel in rgba.chunks_exact_mut(4) {
        pixel.swap(0, 2);
        pixel[3] = u8::MAX;
    }
    (rgba.len() == rgba.capacity() && !rgba.is_empty()).then_some(Pixels { rgba, width, height })
}

pub(super) fn take(socket: OwnedFd, node: u32) -> Result<Pixels, Failure> {
    pipewire::init();
    let main_loop = MainLoopRc::new(None)?;
    let context = ContextRc::new(&main_loop, None)?;
    let about = properties! { "media.type" => "Video", "media.category" => "Capture", "media.role" => "Screen" };
    let stream = StreamRc::new(context.connect_fd_rc(socket, None)?, "Reins", about)?;
    let taken = Rc::new(RefCell::new(None));
    let (picture, own_loop) = (taken.clone(), main_loop.clone());
    let _listener = stream
        .add_local_listener_with_user_data(VideoInfoRaw::default())
        .param_changed(|_, format, kind, value| {
            if let Some(value) = value.filter(|_| kind == ParamType::Format.as_raw()) {
                let _ = format.parse(value);
            }
        })
        .process(move |stream, format| {
            let Some(mut buffer) = stream.dequeue_buffer() else { return };
            // One with no bytes tells only of the pointer.
            let Some(data) = buffer.datas_mut().first_mut().filter(|data| data.chunk().size() > 0)
            else {
                return;
            };
            let stride = data.chunk().stride() as usize;
            if let Some(pixels) = data.data().and_then(|bytes| pixels_of(bytes, stride, format)) {
                picture.replace(Some(pixels));
                own_loop.quit();
            }
        })
        .register()?;
    let format = wanted_format()?;
    let mut formats = [Pod::from_bytes(&format).ok_or("the format cannot be written")?];
    let flags = StreamFlags::AUTOCONNECT | StreamFlags::MAP_BUFFERS | StreamFlags::DONT_RECONNECT;
    stream.connect(Direction::Input, Some(node), flags, &mut formats)?;
    let own_loop = main_loop.clone();
    let timer = main_loop.loop_().add_timer(move |_| own_loop.quit());
    timer.update_timer(Some(PATIENCE), None).into_result()?;
    main_loop.run();
    Ok(taken.take().ok_or("the desktop sent no picture")?)
}
