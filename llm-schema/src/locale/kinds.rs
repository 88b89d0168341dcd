//! Nouns that surely name different kinds of things, so that a list of one is no list of another.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::words::stem;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Person,
    Place,
    Creature,
    Work,
    Food,
    Vehicle,
    Goods,
}

impl Kind {
    /// Anything but a person or a place may be for sale.
    pub fn excludes(self, other: Self) -> bool {
        match (self, other) {
            (Self::Goods, kind) | (kind, Self::Goods) => matches!(kind, Self::Person | Self::Place),
            _ => self != other,
        }
    }
}

/// A noun that may be of two kinds is left out: a customer may be a firm, and a hotel a place or a booking.
const NOUNS: [(Kind, &str); 7] = [
    (
        Kind::Person,
        "person individual people user staff child children employee patient student personnel player author speaker \
         attendee guest applicant teacher doctor actor tenant 人员 人物 用户 员工 学生 作者 嘉宾 医生 患者 球员 演员 导演 歌手",
    ),
    (Kind::Place, "city town country province destination 城市 国家 省份 地区 地点 景点 目的地"),
    (Kind::Creature, "animal dog cat bird pet 动物 宠物"),
    (Kind::Work, "book novel movie film song album article 书籍 图书 电影 歌曲 专辑 文章 论文"),
    (Kind::Food, "fruit food recipe dish meal ingredient 水果 蔬菜 食材 食物 菜品 美食"),
    (Kind::Vehicle, "car vehicle 车辆 车型"),
    (Kind::Goods, "product 商品 产品"),
];

/// The kind of a noun, in the singular or the plural.
pub(crate) fn kind(noun: &str) -> Option<Kind> {
    static KINDS: LazyLock<HashMap<String, Kind>> = LazyLock::new(|| {
        NOUNS.iter().flat_map(|(kind, nouns)| nouns.split(' ').map(|noun| (stem(noun), *kind))).collect()
    });
    KINDS.get(&stem(noun)).copied()
}
