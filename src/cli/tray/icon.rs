//! Draws the tray's icon, so that it needs no theme and shows on a light panel as on a dark one.

/// Each is a width, a height, and the pixels as ARGB.
pub type Pixmaps = Vec<(i32, i32, Vec<u8>)>;

pub fn draw(state: &str) -> Pixmaps {
    let [red, green, blue] = match state {
        "listening" => [0xf0, 0x40, 0x28],
        "ringing" => [0xf0, 0xa0, 0x10],
        "muted" | "stopped" => [0x88, 0x8c, 0x90],
        _ => [0x18, 0xa0, 0xd0],
    };
    // Each state has its own shape, for eyes that do not tell the colours apart.
    let covers = |x: f32, y: f32| {
        let radius = x.hypot(y);
        let ring = (0.72..0.94).contains(&radius);
        match state {
            "listening" => radius < 0.94,
            "muted" => ring || (radius < 0.8 && (x - y).abs() < 0.16),
            "stopped" => ring,
            "thinking" => (ring && x.abs().min(y.abs()) > 0.14) || radius < 0.3,
            "speaking" | "ringing" => ring || radius < 0.54,
            _ => ring || radius < 0.3,
        }
    };
    let pixmap = |size: i32| {
        let pixel = |index: i32| {
            let along =
                |whole: i32, part: i32| ((4 * whole + part) as f32 + 0.5) / (2 * size) as f32 - 1.0;
            let inside =
                |part: &i32| covers(along(index % size, part % 4), along(index / size, part / 4));
            [((0..16).filter(inside).count() * 255 / 16) as u8, red, green, blue]
        };
        (size, size, (0..size * size).flat_map(pixel).collect())
    };
    [22, 48].map(pixmap).into()
}
