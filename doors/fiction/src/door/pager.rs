//! A long list as pages of a menu, so that every line has a digit for a plain terminal to type.

use std::ops::Range;

use kit::widgets::Menu;

pub struct Pager {
    shown: Range<usize>,
    page: usize,
    pages: usize,
}

impl Pager {
    /// `per_page` is at most nine. A page past the end is the last.
    pub fn new(count: usize, per_page: usize, page: usize) -> Self {
        let pages = count.div_ceil(per_page).max(1);
        let page = page.min(pages - 1);
        Self {
            shown: page * per_page..count.min((page + 1) * per_page),
            page,
            pages,
        }
    }

    /// The items on this page, with their keys.
    pub fn page<'a, T>(&self, items: &'a [T]) -> impl Iterator<Item = (char, &'a T)> {
        ('1'..='9').zip(&items[self.shown.clone()])
    }

    pub fn row_of(&self, index: usize) -> Option<usize> {
        self.shown.clone().position(|shown| shown == index)
    }

    /// The rows that the items and the offer of more take.
    pub fn rows(&self) -> usize {
        self.shown.len() + usize::from(self.pages > 1)
    }

    pub fn next(&self) -> usize {
        (self.page + 1) % self.pages
    }

    pub fn offer_more<T: Clone>(&self, menu: Menu<T>, label: &str, value: T) -> Menu<T> {
        match self.pages {
            1 => menu,
            pages => menu
                .item('M', label, value)
                .detail(format!("{} of {pages}", self.page + 1)),
        }
    }
}
