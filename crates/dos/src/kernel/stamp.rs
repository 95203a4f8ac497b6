//! A file's date and time, as DOS packs them into two words.

use chrono::{Datelike, NaiveDate, NaiveDateTime, Timelike};

pub fn pack(time: NaiveDateTime) -> (u16, u16) {
    let year = (time.year() - 1980).clamp(0, 127) as u32;
    let date = year << 9 | time.month() << 5 | time.day();
    let time = time.hour() << 11 | time.minute() << 5 | (time.second() / 2);
    (date as u16, time as u16)
}

pub fn unpack(date: u16, time: u16) -> Option<NaiveDateTime> {
    let (year, date, time) = (
        1980 + i32::from(date >> 9),
        u32::from(date),
        u32::from(time),
    );
    let day = NaiveDate::from_ymd_opt(year, date >> 5 & 15, date & 31)?;
    day.and_hms_opt(time >> 11, time >> 5 & 63, (time & 31) * 2)
}
