use super::{Measure, find};

/// Each find as its text and its value.
fn finds(text: &str) -> Vec<(&str, f64)> {
    let each = find(text).map(|found| {
        (&text[found.span], format!("{}e{}", found.figure.number, found.figure.scale).parse().unwrap())
    });
    each.collect()
}

#[test]
fn figures_are_found_in_running_text() {
    assert_eq!(
        finds("价款为人民币壹万贰仟元零伍分（¥12,000.05），税率百分之十三，日罚万分之五。"),
        [("壹万贰仟元零伍分", 12000.05), ("12,000.05", 12000.05), ("百分之十三", 0.13), ("万分之五", 0.0005)]
    );
    assert_eq!(
        finds("成交约23.82 亿元，持股１．５万股，利润负三点五万，共1万2千人参加."),
        [("23.82 亿元", 23.82e8), ("１．５万", 15000.0), ("负三点五万", -35000.0), ("1万2千", 12000.0)]
    );
    assert_eq!(finds("叁万圆整作为定金，5元正在退"), [("叁万圆整", 30000.0), ("5元", 5.0)]);
}

#[test]
fn neighbours_stay_apart() {
    assert_eq!(finds("3-5万，1,2和7."), [("3", 3.0), ("5万", 5e4), ("1", 1.0), ("2", 2.0), ("7", 7.0)]);
    assert_eq!(finds("十元一斤"), [("十元", 10.0), ("一", 1.0)]);
    assert_eq!(finds("3元5分钟"), [("3元", 3.0), ("5", 5.0)]);
    assert_eq!(finds("5万参与，涨2百分点"), [("5万", 5e4), ("2", 2.0)]);
}

#[test]
fn no_part_of_a_doubtful_number_is_found() {
    let doubtful = "一两万 十几万 几十万 数十万 十来万 七八个 三千多元 1200余万 五元多 三元几角 一万二 三块五 二十二十 \
                    三分之一 十万分之一 两点半 三点五十 3点14 1.2.3 1234,567 万科 千万 万一 3兆 3.5元2角";
    for text in doubtful.split(' ') {
        assert_eq!(finds(&format!("共{text}。")), [], "{text}");
    }
}

#[test]
fn only_a_figures_own_words_give_its_measure() {
    let measures: Vec<_> =
        find("五分，五角三分，5美元，5元，千分之五").map(|found| found.figure.measure).collect();
    assert_eq!(
        measures,
        [Measure::Unstated, Measure::Yuan, Measure::Unstated, Measure::Yuan, Measure::Ratio]
    );
}

#[test]
fn a_run_too_long_for_a_number_has_none() {
    for piece in ["9", "九", "一零", "万", "1.", ",000", "点一", "负", "零下"] {
        let text = format!("1{}", piece.repeat(10_000));
        assert!(find(&text).all(|found| found.span == (0..1)), "{piece}");
    }
}
