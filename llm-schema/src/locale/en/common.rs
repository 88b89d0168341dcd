//! Short words and abbreviations that are no unit of anything. Beside a measure, any other may be one.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Whatever things are counted or sold in is left out: `cup`, `bag`, `lot`, `step`.
const WORDS: &str = "\
    about above actor admin after again agent ahead air alarm album alert alone alpha also annex api app \
    apple apron area array art async atlas attic audio audit auto avail away baby back bad bake bank bare \
    bay beach bean bed beef beer below bench beta bias bike bill bio bird birth black blank blend blog blue \
    boat body boil bond bone boot born both boy brain brake brand bread break brief broad brown brut bug \
    build built bulk burn burst bus busy buy buyer cab cabin cache cafe cake call calm camp car carb card \
    care cargo cat cause chair chart chat chest chief chill chip cite city civil claim clean clear click \
    climb clock close cloud club coach coal coast coat color combo condo cook cool copy core corn count \
    court cover crew crop cross crude curb curve cut damp dark data date dawn dead dear debit debug deck \
    deep delay delta demo dense depot desk diet disk diver doc dock dog done door draft drain draw dress \
    drink drive dummy dusk duty earth east easy edge edit egg elite else email entry error even event exam \
    exit extra face fact fake false fan far farm fat fault feed ferry fetch field file fill film fire firm \
    first fish fit fix flash fleet flour flow fluid fly foam focus food force form found fresh from front \
    frost fruit fry fuel fun gain game gap gas gate gear gift girl given glad gold golf grade grant graph \
    grass gray green grey grid grill group grow guess guest guide gym hair hall happy hard haul heap heart \
    heat help here hike hill hint hire hold home honey hope horse host hotel house huge human hurry ice idea \
    image inner input iron issue item jet job jog join juice just keep kerb key kid kind known lab label \
    labor lag lake land lane late later lawn layer lazy lead leaf lean lease least leave leg level life lift \
    like limit list lobby lock loft log login logo loop loose lost loud love lunch mail main major male mall \
    man map mass match math maybe meat media menu metro mild milk mine minor misc mix mode money most motel \
    motor mount mouse move movie much name near need never news next night noise noon norm north note novel nurse \
    ocean odd oil okay open order other out outer oven over own owner paint panel paper park part party pass \
    past pasta patch path pause peer pet phase photo pick pilot ping pizza place plain plane plant play plot \
    pond pool pork port post power prep press price prime print prior prize prod proof proxy pulse pump pure \
    query queue quiet quote race radio rail rain ramp rank rapid rare rate ratio reach read ready red relay \
    rest retry rice rich ride right ring ripe rise risk river road roast rock roof root route rule run rush \
    safe said salad salt same sand sauce save scan scene scope sea sedan sell send sent setup shaft sharp \
    shelf ship shoe shop shore show sick side sign silk site skin sky sleep slim slope smart snack snow soak \
    soft soil solar solid solo some song soon sorry sort sound soup south space spare spec speed spend spike \
    split sport spot staff stage stair stale start state stay steam steel steep still stop store storm study \
    sugar suite sum super surge swap sweet swim sync table tall tank tare task taxi tea team tech temp test \
    text thick thin third tide tier tight time timer tiny tip tire title today toll tool tour tower town toy \
    track trade trail train tram tree trend truck true trunk trust turbo type typo tyre under upper urban \
    usage use user valid van very via video view villa visa visit voice wage wait wake walk wall warm wash \
    waste watch water wave weak west wheat wheel white whole wide wild win wind wine wing wire woman wood \
    wool work world worth write wrong young zero zone zoo";

/// These count in capitals. Those that are also a currency's code are left out.
const ABBREVIATIONS: &str = "\
    ACV ADSL AKA AOV API APR APY ARPU ARR ASAP ASL ASP AUM AVG AWS BBC BMI BMR BOM CAC CAGR CAPEX CDC CDN \
    CEO CET CFO CFR CIA CIF CLI CLTC CNN COD COGS CPA CPC CPI CPM CRM CSV CTC CTO CTR DAP DAU DDP DDR DHL \
    DIY DNS DOB DRAM EBIT ECC EDT EMI EMMC EMS EPA EPS ERP ETA ETD ETF EXW FAA FAQ FAT FBA FCA FCF FCP FDA \
    FOB FYI GAAP GDP GFA GMT GMV GNI GNP GPA GPS GPX GST GVW HDD HDMI HDR HOA HST HTML HTTP HTTPS IFRS IMDB \
    IMF INP IPO IRS ISBN ISO ISP JPEG JPG JSON JVM KPI LAN LCD LCP LED LLC LLM LTD LTE LTM LTV MAP MAU MBA \
    MOM MOQ MRP MRR MSRP MTD MTOW MTTR MTU NAS NASA NAV NBA NBS NEDC NHS NPV NTFS NVME NYC NYSE OCR ODM OECD \
    OEM OLED OPEX OTA OTC OTE PDF PDT PNG POS PPP PRN PST PTO QID QOQ RAID RAM RDA RDI ROA ROE ROI ROM RPC \
    RPO RRP RSS RSU RTO RTT SATA SKU SLA SLO SME SMS SQL SSD SSL SUV TBA TBC TBD TCO TCP TDEE TDP TID TLS \
    TODO TTFB TTFT TTL TTM UAE UDP UFS UPS URL USA USB USDA USPS UTC VAT VIP VPN VRAM WHO WLTP XML YOY YTD \
    ZIP";

/// Whether the word is one of them. In capitals, a word of three letters may be a code: `PEN`, `CUP`.
pub(crate) fn is_no_unit(word: &str) -> bool {
    static KNOWN: LazyLock<HashSet<&str>> =
        LazyLock::new(|| WORDS.split(' ').chain(ABBREVIATIONS.split(' ')).collect());
    let may_be_code = word.len() == 3 && !word.contains(char::is_lowercase);
    KNOWN.contains(&*word.to_ascii_uppercase()) || !may_be_code && KNOWN.contains(&*word.to_ascii_lowercase())
}
