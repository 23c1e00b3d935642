"""Values as pages spell them. Each line is: language | text | value. Made up and model-labelled."""

from datetime import datetime
from decimal import Decimal

import pytest

from workbench.runtime.values.formats import Formats, Unreadable
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Setting

CAPTURED = datetime(2027, 1, 15)
PROBLEM = "?"

SPELLINGS = {
    "date": """
en | 7 March 2027 | 2027-03-07 ;; | 7. März 2026 | 2026-03-07 ;; | Sept. 3rd, 2026 | 2026-09-03 ;; | So 19.07.26 | 2026-07-19
| martes, 3 de marzo de 2026 | 2026-03-03 ;; | 11-23-2010 | 2010-11-23 ;; | 2027年3月7日 | 2027-03-07 ;; | mar 2 mar 2027 | 2027-03-02
| 2027-03-07T20:00:00-05:00 | 2027-03-07 ;; | Fri, Mar 5 @ 9pm | 2027-03-05 ;; | 7-9 March 2027 | 2027-03-07 ;; | mar 19 gen 2027 | 2027-01-19
en | April 9th–11th | 2027-04-09 ;; en | Fri 9 – Sun 11 April 2027 | 2027-04-09 ;; en | Dec 28 – Jan 3, 2028 | 2027-12-28 ;; en | 28–2 May 2027 | 2027-04-28
en | from 9 to 11 April | 2027-04-09 ;; en | Apr 9 through Apr 11 | 2027-04-09 ;; en | 9 Apr '27 | 2027-04-09 ;; en | 09APR2027 | 2027-04-09
en | 09-Apr-27 | 2027-04-09 ;; en | Apr-09-2027 | 2027-04-09 ;; en | 2027-Apr-09 | 2027-04-09 ;; en | April 22,2017 | 2017-04-22
en | Friday the 9th of April | 2027-04-09 ;; en | on 9 April | 2027-04-09 ;; en | Yesterday | 2027-01-14 ;; en | 3 days ago | 2027-01-12
en | Today, Jan 15 | 2027-01-15 ;; en | Tonight | 2027-01-15 ;; en | 4/9 – 4/13/2027 | 2027-04-09 ;; en-GB | 09/04/2027 | 2027-04-09
en | 9 April 2027 (Friday) | 2027-04-09 ;; en | Apr 9, 2027 - 10:30 AM | 2027-04-09 ;; en | Apr 9 - 7pm | 2027-04-09 ;; en | 5 Sep – 20 Feb | 2026-09-05
en | 2027-04-09 – 2027-04-11 | 2027-04-09 ;; en | 2027/4/9 | 2027-04-09 ;; en | Fri Apr 9 08:00:00 2027 | ? ;; en | 29 Feb 2028 | 2028-02-29
de | vom 9. bis 11. April 2027 | 2027-04-09 ;; de | 9.–11.4.2027 | 2027-04-09 ;; de | Fr., 9. Apr. | 2027-04-09 ;; de | Freitag, den 9. April 2027 | 2027-04-09
de | 30.12.–02.01.2028 | 2027-12-30 ;; de | übermorgen | 2027-01-17 ;; de | vor 2 Tagen | 2027-01-13 ;; de-AT | 20. Jänner 2027 | 2027-01-20
| Freitag 09/04/2027-18:30 | 2027-04-09 ;; de | Do 8.4. | 2027-04-08 ;; de | 9. 4. 2027 | 2027-04-09 ;; de | Sa 30.1. | 2027-01-30
fr | 1er avril 2027 | 2027-04-01 ;; fr | du 30 mars au 2 avril | 2027-03-30 ;; fr | ven. 9 avr. | 2027-04-09 ;; fr | demain | 2027-01-16
fr | aujourd’hui | 2027-01-15 ;; fr | 09/04/2027 | 2027-04-09 ;; fr | le 5 fevrier 2027 | 2027-02-05 ;; fr | du vendredi 9 au dimanche 11 avril | 2027-04-09
es | del 9 al 11 de abril de 2027 | 2027-04-09 ;; es | mañana | 2027-01-16 ;; es | 1º de mayo | 2027-05-01 ;; es | mar, 6 abr 2027 | 2027-04-06
it | dal 9 all'11 aprile 2027 | 2027-04-09 ;; it | 1° maggio 2027 | 2027-05-01 ;; it | domani | 2027-01-16 ;; ca | 9 d’abril de 2027 | 2027-04-09
pt | de 9 a 11 de abril de 2027 | 2027-04-09 ;; pt | sexta-feira, 9 de abril | 2027-04-09 ;; pt | 5 out 2027 | 2027-10-05 ;; nl | vr 9 t/m zo 11 apr | 2027-04-09
sv | fredag den 9 april | 2027-04-09 ;; sv | 9/4 2027 | 2027-04-09 ;; da | fredag d. 9. april 2027 | 2027-04-09 ;; no | 9.–11. april | 2027-04-09
fi | 9. huhtikuuta 2027 | 2027-04-09 ;; fi | pe 9.4.2027 | 2027-04-09 ;; pl | od 9 do 11 kwietnia 2027 r. | 2027-04-09 ;; cs | 5. listopadu 2027 | 2027-11-05
cs | 9. července 2027 | 2027-07-09 ;; hr | 5. srpnja 2027. | 2027-07-05 ;; cs | 5. srpna 2027 | 2027-08-05 ;; hu | 2027. április 9., péntek | 2027-04-09
hu | 2027. 04. 09. | 2027-04-09 ;; hu | 2027. április 9–11. | 2027-04-09 ;; lt | 2027 m. balandžio 9 d. | 2027-04-09 ;; lv | 2027. gada 9. aprīlis | 2027-04-09
ro | 9 aprilie 2027 | 2027-04-09 ;; tr | 9-11 NİSAN 2027 | 2027-04-09 ;; el | 9 Απριλίου 2027 | 2027-04-09 ;; ru | с 9 по 11 апреля 2027 года | 2027-04-09
uk | 9 квітня 2027 р. | 2027-04-09 ;; ar | ٩ أبريل ٢٠٢٧ | 2027-04-09 ;; he | 9 באפריל 2027 | 2027-04-09 ;; hi | 9 अप्रैल 2027 | 2027-04-09
th | 9 เมษายน 2570 | 2027-04-09 ;; th | 9 เม.ย. 2570 | 2027-04-09 ;; vi | ngày 9 tháng 4 năm 2027 | 2027-04-09 ;; id | Jumat, 9 April 2027 | 2027-04-09
ja | 令和9年4月9日 | 2027-04-09 ;; ja | ２０２７年０４月０９日（金） | 2027-04-09 ;; ja | 4/9(金) | 2027-04-09 ;; ja | 4月9日(金)～11日(日) | 2027-04-09
ja | 2027年12月30日～2028年1月2日 | 2027-12-30 ;; ja | 明日 | 2027-01-16 ;; zh | 2027年4月9日至11日 | 2027-04-09 ;; zh | 4月9日 星期五 | 2027-04-09
ko | 2027년 4월 9일 (금) | 2027-04-09 ;; ko | 2027. 4. 9. | 2027-04-09 ;; ko | 4월 9일~11일 | 2027-04-09 ;; ja | 2027.4.9～4.11 | 2027-04-09
| $10 | ? ;; | March 2027 | ? ;; | 31 February 2027 | ? ;; | Monday 7 March 2027 | ? ;; | 9999-12-31 | ? ;; | 0001-01-01 | ? ;; | 03/04/2027 | ?
| 5 out of 10 | ? ;; | 5, 6 and 7 March | ? ;; | until 5 March | ? ;; | 12 | ? ;; | Friday | ? ;; | 2027 | ? ;; | 13/13/2027 | ? ;; | March – 5 April 2027 | ?
| Mar. 30-Apr. 2 | 2027-03-30 ;; | 5 ožujka 2027 | 2027-03-05 ;; en | 9 أبريل 2027 | 2027-04-09
| 29 Feb 2027 | ? ;; | 1.2.3 | ? ;; | 0000-00-00 | ? ;; | Q1 2027 | ? ;; | 5 December | ?
""",
    "time": """
| 7:30p | 19:30 ;; | 7:30 pm GMT+2 | 19:30:00+02:00 ;; | 9pm | 21:00 ;; | 12:15 A.M. | 00:15 ;; | 19.30 Uhr | 19:30 ;; | 20h30 | 20:30 ;; | 19.30 | 19:30
| 7-9pm | 19:00 ;; | 19:00 to 22:00 | 19:00 ;; | 10–2am | 22:00 ;; | 12–2pm | 12:00 ;; | 11:30–12:30pm | 11:30 ;; | 9–12 noon | 09:00 ;; | noon–3pm | 12:00
| 8pm–midnight | 20:00 ;; | 8 – midnight | 20:00 ;; | 8pm till late | 20:00 ;; | Doors 7pm | 19:00 ;; | 7 o'clock in the evening | 19:00 ;; | 11 at night | 23:00
| 2 in the afternoon | 14:00 ;; | 12 noon | 12:00 ;; | midnight | 00:00 ;; | 24:00 | 00:00 ;; | 1930 hrs | 19:30 ;; | 01:00PM to 03:00PM | 13:00 ;; | 4 p.m. | 16:00
| 20:00 GMT+5:30 | 20:00:00+05:30 ;; | 8pm (PST) | 20:00:00-08:00 ;; | 7–9pm EST | 19:00:00-05:00 ;; | 20:00 UTC-3 | 20:00:00-03:00 ;; en-GB | 8pm BST | 20:00:00+01:00
| 09:00-10:00 | 09:00:00 ;; | 7.30-9.30pm | 19:30 ;; | Tonight 8:00 | 20:00 ;; | 19.05 | 19:05 ;; | 19:30:15 | 19:30:15 ;; | Oct 6, 9:15 AM | 09:15
de | ab 20 Uhr | 20:00 ;; de | von 19 bis 22 Uhr | 19:00 ;; de | 8 Uhr abends | 20:00 ;; de | 20 Uhr 15 | 20:15 ;; de | Beginn: 20:00 | 20:00 ;; de | Fr 12.03. 19.30 | 19:30
fr | de 9h à 12h30 | 09:00 ;; fr | 20 heures | 20:00 ;; fr | midi | 12:00 ;; fr | 3h de l’après-midi | 15:00 ;; fr | 0h30 | 00:30 ;; fr | 20H00 | 20:00
es | a las 8 de la tarde | 20:00 ;; es | 7:30 p. m. | 19:30 ;; es | 20:30 h | 20:30 ;; es | de 19 a 21 h | 19:00 ;; es | 10 de la noche | 22:00 ;; es | 9 de la mañana | 09:00
it | ore 21 | 21:00 ;; it | dalle 18 alle 20 | 18:00 ;; it | alle 9 di sera | 21:00 ;; pt | às 20h | 20:00 ;; pt | 8 da noite | 20:00 ;; pt | 19h30min | 19:30
nl | 20.15 uur | 20:15 ;; nl | 8 uur 's avonds | 20:00 ;; fi | klo 19–21 | 19:00 ;; da | kl. 19 | 19:00 ;; pl | godz. 19.00 | 19:00 ;; cs | 19.30 hod. | 19:30
ru | в 7 вечера | 19:00 ;; ru | 19 ч 30 мин | 19:30 ;; tr | ÖS 7:30 | 19:30 ;; tr | akşam 8:30 | 20:30 ;; hu | du. 3:30 | 15:30 ;; hu | 19 óra | 19:00
ja | 午後7時半 | 19:30 ;; ja | 午前0時 | 00:00 ;; ja | 午後0時30分 | 12:30 ;; ja | 午後7時～9時 | 19:00 ;; ja | １９：３０開演 | 19:30 ;; ja | 夜8時 | 20:00
zh | 晚上8点 | 20:00 ;; zh | 上午9点30分 | 09:30 ;; zh | 中午12:30 | 12:30 ;; zh | 凌晨1点 | 01:00 ;; ko | 오후 7시 30분 | 19:30 ;; ko | 저녁 7시 | 19:00
ar | ٧:٣٠ م | 19:30 ;; hi | शाम 7:30 बजे | 19:30 ;; th | 19.30 น. | 19:30 ;; vi | 7:30 CH | 19:30 ;; vi | 7 giờ tối | 19:00 ;; id | pukul 19.30 WIB | 19:30:00+07:00
| 25:00 | ? ;; | 19 | ? ;; | 13:61 | ? ;; | 19am | ? ;; | Doors 7pm, show 8pm | ? ;; | 8pm CST | ? ;; | $19.30 | ? ;; | 7:30 xm | ? ;; | until 9pm | ? ;; | 2時間 | ?
""",
    "datetime": """
| Fri, Mar 5 @ 9pm | 2027-03-05T21:00 ;; | 2027-03-07T20:00-05:00 | 2027-03-07T20:00:00-05:00 ;; | Tue, 02 Mar 2027 08:00:00 GMT | 2027-03-02T08:00:00+00:00
| 2027-03-07T20:00:00.000Z | 2027-03-07T20:00:00+00:00 ;; | Tue, 02 Mar 2027 08:00:00 -0500 | 2027-03-02T08:00:00-05:00 ;; | 2027-03-07 20:00+01:00 | 2027-03-07T20:00:00+01:00
| July 4, 2027 at 8pm ET | 2027-07-04T20:00:00-04:00 ;; | Today 11:20AM | 2027-01-15T11:20 ;; | 7pm, 9 April | 2027-04-09T19:00 ;; | 9 April 2027 24:00 | 2027-04-10T00:00
| September 4 @ 5:00 pm - 7:00 pm | 2027-09-04T17:00 ;; | 12/20/2019 10:30 AM - 12:00 PM | 2019-12-20T10:30 ;; | 9 Apr 10pm – 10 Apr 2028 2am | 2028-04-09T22:00
| Apr 9, 7–10pm | 2027-04-09T19:00 ;; | 9 Apr 19 – 22 Uhr | 2027-04-09T19:00 ;; | Tomorrow at noon | 2027-01-16T12:00 ;; | 2027-04-09 9:05 | 2027-04-09T09:05
de | 9.4.27, 20.15 Uhr | 2027-04-09T20:15 ;; de | morgen 20 Uhr | 2027-01-16T20:00 ;; de | 09.04. 20.10 | 2027-04-09T20:10 ;; de | 12:30 Uhr am 9. April | 2027-04-09T12:30
fr | vendredi 9 avril de 14h à 18h | 2027-04-09T14:00 ;; es | 9 de abril a las 20:30 h | 2027-04-09T20:30 ;; it | 9 aprile ore 21 | 2027-04-09T21:00
fi | pe 9.4. klo 19 | 2027-04-09T19:00 ;; ja | 4月9日(金) 午後7時 | 2027-04-09T19:00 ;; ko | 2027. 4. 9. 오후 7:30 | 2027-04-09T19:30 ;; ru | 9 апреля в 19:00 | 2027-04-09T19:00
| 7 March 2027 | ? ;; | 20:00 | ? ;; | 9 April 2027 8pm IST | ?
""",
    "money": """
| $12.4M | 12400000 $ ;; | $8.09 B | 8090000000 $ ;; | (1,200) | -1200 ;; | -$5.00 | -5.00 $ ;; | 1.234,56 € | 1234.56 EUR ;; | 1 234,56 zł | 1234.56 PLN
| CHF 1'250.– | 1250 CHF ;; | ₹1,23,456 | 123456 INR ;; | 0.125 | 0.125 ;; | $10 - $25 | 10-25 $ ;; | $1-2M | 1000000-2000000 $ ;; | Free | 0 ;; | 50p | 0.50 GBP
| 1,2 Md € | 1200000000 EUR ;; | GBp 337.05 | 3.3705 GBP ;; | 412.50p | 4.1250 GBP ;; | 75¢ | 0.75 ;; | $0.0₅12 | 0.0000012 $ ;; | ,89 € | 0.89 EUR ;; | £3.355 | 3.355 GBP
| ₹1.2 Cr | 12000000 INR ;; | Rs 5 lakh | 500000 Rs ;; | ₹2 lakh crore | 2000000000000 INR ;; | ₹499/- | 499 INR ;; | US$ 1.5bn | 1500000000 USD ;; | US $25 | 25 USD
| $25 USD | 25 USD ;; | $(1,150) | -1150 $ ;; | $-5 | -5 $ ;; | −€3,50 | -3.50 EUR ;; | 25.00- | -25.00 ;; | From $25 | 25 $ ;; | £5 K-pop | 5 GBP ;; | $.99 | 0.99 $
| 50p–£2 | 0.50-2 GBP ;; | 10–25 € | 10-25 EUR ;; | $500K–1M | 500000-1000000 $ ;; | $500–1M | 500-1000000 $ ;; | Free entry | 0 ;; | 5 dollars | 5 $ ;; | 99 cents | 0.99
| R$ 15 mil | 15000 BRL ;; pt | R$ 1,2 bi | 1200000000 BRL ;; pt | R$ 1.500 | 1500 BRL ;; es | 2 mil millones de euros | 2000000000 EUR ;; es | 1,5 billones € | 1500000000000 EUR
de | ab 399,00 € | 399.00 EUR ;; de | 12,- € | 12 EUR ;; de | 3,5 Mrd. Euro | 3500000000 EUR ;; de | 250 Tsd. € | 250000 EUR ;; de | 250 TEUR | 250000 EUR ;; de | Eintritt frei | 0
de | 1.226 € | 1226 EUR ;; de | 2 Billionen € | 2000000000000 EUR ;; fr | 2 millions d’euros | 2000000 EUR ;; fr | 15 k€ | 15000 EUR ;; fr | de 10 à 25 € | 10-25 EUR ;; fr | Entrée libre | 0
it | 15 mila euro | 15000 EUR ;; it | € 2,5 mld | 2500000000 EUR ;; nl | € 12,50 | 12.50 EUR ;; nl | € 1,2 miljard | 1200000000 EUR ;; sv | 199:- | 199 kr ;; sv | 2,5 mkr | 2500000 kr
da | 1.299 kr. | 1299 kr ;; cs | 1 299,- Kč | 1299 CZK ;; hu | 4 990 Ft | 4990 HUF ;; tr | 15 bin TL | 15000 TRY ;; tr | ₺1.250,50 | 1250.50 TRY ;; ru | 1,5 млн руб. | 1500000 RUB
ru | от 500 ₽ | 500 RUB ;; id | Rp 50.000 | 50000 IDR ;; id | Rp1,5 juta | 1500000 IDR ;; vi | 150.000đ | 150000 VND ;; ja | 1億2000万円 | 120000000 JPY ;; ja | ￥3,500（税込） | 3500 ¥
ja | 1万5000円 | 15000 JPY ;; ja | 無料 | 0 ;; ja | ▲1,200 | -1200 ;; zh | 1.5亿元 | 150000000 ¥ ;; ko | 1억 2천만원 | 120000000 KRW ;; ko | 15,000원 | 15000 KRW ;; en-ZA | R250 | 250 ZAR
| 2 for $30 | ? ;; | $70 $55 | ? ;; | Sold out | ? ;; | $5 or €5 | ? ;; | 20% off | ? ;; | 1,23,4 | ? ;; | Save $5 | ? ;; | $8 25 | ? ;; | up to $25 | ? ;; | Free parking | ?
| $15 mil | ? ;; | $5 grand | ? ;; | 5 T€ | ? ;; | $25+ | ? ;; | 1.234 € | ? ;; | $25-$10 | ? ;; | $8²⁵ | ? ;; | 1,200.00 CR | ? ;; | $5–€7 | ?
""",
    "number": """
| 300,000,000 | 300000000 ;; | 0.125 | 0.125 ;; | 12.5K | 12500 ;; | 2¾ | 2.75 ;; | ½ | 0.5 ;; | 2 1/4 | 2.25 ;; | 1.2e6 | 1200000 ;; | 3×10⁻² | 0.03 ;; | +5 | 5
| (12.50) | -12.50 ;; en | 1,234 | 1234 ;; de | 1.234 | 1234 ;; | 1 234 567 | 1234567 ;; | 1’234.5 | 1234.5 ;; | ١٢٣٫٥ | 123.5 ;; zh | 2.5万 | 25000 ;; ja | 3万5千 | 35000
pl | 2,5 mln | 2500000 ;; | 12,34,567 | 1234567 ;; | 10–20 | 10 ;; | 1.5 million | 1500000 ;; fi | 3 milj. | 3000000 ;; hi | 2 लाख | 200000 ;; | −7 | -7
ja | 2千5百万 | 25000000 ;; ko | 1억 2천 5백만 | 125000000 ;; zh | 3万5 | ?
| 279 1 | ? ;; | 279¹ | ? ;; | >100 | ? ;; | 5 m | ? ;; | 1.234 | ? ;; | (128) | ? ;; | 4.5/5 | ? ;; | ~50 | ? ;; | 2027-03-07 | ? ;; | 1⅓ | ? ;; | 12:30 | ? ;; | Free | ?
""",
    "percent": """
| 8.42% | 8.42 ;; | −0,5 % | -0.5 ;; | 4½% | 4.5 ;; | 2 1/4% | 2.25 ;; | ▲ 1.2% | 1.2 ;; | ↓0.3% | -0.3 ;; | (0.75%) | -0.75 ;; | +12bp | 0.12 ;; | 5‰ | 0.5 ;; | 8.4 | 8.4
| up 3 percent | 3 ;; | 3–5% | 3 ;; tr | -%2,5 | -2.5 ;; tr | %-2,5 | -2.5 ;; de | 3,5 Prozent | 3.5 ;; ja | ８．４％ | 8.4 ;; | 8.4% ▼ | -8.4 ;; | ▼ -8.4% | -8.4 ;; | 25–50 bps | 0.25
| <0.01% | 0.00 ;; | < 0,01 % | 0.00 ;; | <0.1% | ? ;; | <5% | ? ;; | >0.01% | ? ;; | $5 | ? ;; | ±2% | ? ;; | 5% 7% | ?
""",
}


def cases():
    for kind, table in SPELLINGS.items():
        for entry in table.strip().replace("\n", ";;").split(";;"):
            language, text, expected = (part.strip() for part in entry.split("|"))
            yield kind, language or None, text, expected


def read(kind, language, text):
    try:
        parsed = TYPES[kind].parse(text, Setting(Formats(), captured_at=CAPTURED, language=language))
    except Unreadable:
        return PROBLEM
    return PROBLEM if parsed.words else parsed.value


@pytest.mark.parametrize(("kind", "language", "text", "expected"), list(cases()))
def test_spelling(kind, language, text, expected):
    value = read(kind, language, text)
    if PROBLEM in (value, expected) or kind == "money":
        assert str(value) == expected
    elif TYPES[kind].is_numeric:
        assert value == Decimal(expected)
    else:
        assert value.isoformat() == type(value).fromisoformat(expected).isoformat()
