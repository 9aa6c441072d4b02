malé mladé ženy čekají před zdravým tlustým chlapcem .
tlusté kočky vidí muže .
tlustý rychlý doktor čeká za mužem .
rychlý hladový chlapec krmí hubenou ženu .
hubená kočka stojí za hladovou ženou .
hubený mladý kuchař čeká za malou mladou liškou .
tlusté kočky běží za psem .
rychlý medvěd volá hubeného muže .
rychlá tlustá kočka pozoruje rychlého muže .
tlustý pes volá malou lišku .
zdraví chlapci volají psa .
zdravý muž pozoruje hladové psy .
hladová kočka volá chlapce před zdravou dívkou .
zdraví chlapci vidí hladovou sestru .
unavený muž pozoruje rychlého hladového psa .
lišky pozorují malého kuchaře .
tlustá dívka hledá mladou kočku .
tlustá malá opice vidí psy .
hladové ženy čekají za chlapcem .
hladové kočky sedí za hladovou malou ženou .
zdravá malá žena vidí kočky před kočkou .
mladý kuchař krmí rychlého psa za kuchařem .
rychlý malý muž krmí malého zdravého psa .
rychlá veselá dívka vidí mladého psa .
hubená mladá kočka vidí veselé dívky .
malá unavená koza vidí hladovou kozu .
mladý medvěd vidí mladého muže .
hubený hladový chlapec volá rychlého muže .
rychlý unavený kuchař sedí za tlustým unaveným studentem .
veselí chlapci běží před veselou ženou .
unavený veselý pes hledá veselou zdravou kočku .
kočka vidí kuchaře .
chlapec běží za unavenou kočkou .
dívka běží za rychlým psem .
hladové kozy krmí dívku .
unavení rychlí kuchaři vidí muže .
hubení psi běží před psem .
unavená žena hledá dívku .
hladový tlustý pes krmí kočky za mladou hubenou ženou .
malí kuchaři volají rychlou kočku .
muž pozoruje kozu za tlustou unavenou dívkou .
unavené kočky volají tlusté rychlé psy .
zdravý pes hledá zdravé muže před malou kočkou .
dívka hledá kočky za kuchařem .
unavený pes pozoruje veselého muže .
zdravý kuchař vidí rychlé kočky .
zdravá žena krmí zdravou dívku .
hubený tlustý pes hledá unavené kočky .
rychlí chlapci vidí malé unavené ženy .
pes vidí veselého muže před psem .
hladový muž čeká před malou ženou .
mladá dívka krmí ženu za opicí .
veselý chlapec čeká před psem .
hladová mladá kočka krmí rychlého unaveného kuchaře .
veselý zdravý chlapec krmí malé zdravé kočky za mužem .
žena stojí před hubenou kočkou .
sestra volá veselého muže .
dívky volají hubeného tlustého chlapce .
chlapec vidí hladovou kočku před kočkou .
rychlá kočka krmí veselého rychlého psa za dívkou .
chlapec běží před veselým mužem .
mladý zdravý muž volá rychlého tlustého chlapce .
zdravá rychlá žena stojí před mladým mužem .
voják vidí hubeného malého chlapce .
kočka krmí rychlé chlapce .
zdravý hladový pes pozoruje kočku .
tlustá kočka hledá malého chlapce před tlustou kočkou .
rychlí vojáci stojí za zdravým psem .
pes hledá rychlou kočku .
ženy vidí rychlého zdravého muže .
tlustí psi volají unaveného hladového psa .
zdravý muž běží za ženou .
mladý pes vidí hladovou veselou ženu .
malý hubený kuchař vidí malého psa před tlustým veselým mužem .
dívka vidí zdravé dívky .
zdravé ženy sedí za malým rychlým chlapcem .
hladoví muži hledají tlustého muže .
kuchař hledá mladé psy .
mladá veselá kráva krmí kočku .
hladová zdravá kočka pozoruje unavené kuchaře .
unavený chlapec vidí kočky za tlustou ženou .
unavení hubení psi hledají hubenou ženu .
hladová dívka běží před hubenou ženou .
zdravý chlapec volá mladé malé kočky .
žena krmí malého muže .
hubený tlustý kuchař volá kuchaře .
chlapci hledají veselého chlapce před veselou dívkou .
zdravá veselá dívka volá mladé chlapce .
zdraví kuchaři krmí rychlou dívku .
dívka volá hubeného mladého koně .
rychlý chlapec stojí za mladou ženou .
hubená hladová kočka sedí za tlustým psem .
zdravá žena krmí unavené dívky .
hubený veselý muž vidí chlapce .
hubení chlapci volají tlusté unavené chlapce .
veselý chlapec pozoruje hladovou ženu .
unavená malá opice krmí rychlého hubeného chlapce .
unavení hubení chlapci vidí unaveného tlustého chlapce .
veselí kuchaři pozorují tlustou ženu .
dívka pozoruje unaveného psa .
žena hledá veselou zdravou dívku .
psi hledají dívky .
rychlý kuchař krmí mladé psy .
hubený pes sedí před veselou ženou .
mladý pes hledá mladého chlapce .
unavení hladoví chlapci krmí hladovou rychlou ženu .
kuchaři vidí hubené kočky .
veselá žena hledá unavené hladové dívky před hladovou ženou .
mladé ženy vidí zdravou tlustou ženu .
malí unavení muži pozorují kočku za veselou hubenou kočkou .
veselý chlapec krmí kuchaře .
hubení malí psi krmí rychlého veselého psa .
chlapec pozoruje hladového chlapce .
mladý pes vidí tlustého malého chlapce za tlustou malou opicí .
hladový zdravý pes sedí před mladým malým mužem .
rychlí chlapci pozorují tlusté chlapce .
rychlí mladí kuchaři běží před psem .
zdravý kuchař sedí před zdravým rychlým doktorem .
dívka stojí před mladým chlapcem .
hubená rychlá žena vidí rychlou kočku .
chlapec vidí rychlého tlustého kuchaře .
malý muž vidí chlapce za rychlým psem .
hubení zdraví chlapci pozorují hubeného psa .
muž krmí veselého chlapce .
tlustá opice krmí unaveného doktora .
veselý muž volá chlapce .
hladová žena sedí před mladým psem .
veselá kočka vidí hubené muže .
tlustí muži volají zdravého unaveného muže za rychlou hladovou kočkou .
hubený zdravý chlapec stojí před zdravým malým kuchařem .
doktoři sedí za mladým psem .
malý muž stojí před zdravou hubenou dívkou .
kuchař vidí mladého chlapce .
mladé malé sestry hledají hubeného kuchaře .
sestra pozoruje rychlou tlustou dívku .
hladová dívka hledá hubeného veselého psa .
hubená kočka krmí mladou veselou ženu .
kráva krmí zdravou tlustou kočku .
mladá kočka stojí před veselým kuchařem .
malé dívky sedí za ženou .
dívky krmí hladové ženy před tlustým kuchařem .
chlapci pozorují hubené unavené koně před malým tlustým chlapcem .
unavené opice pozorují rychlou kočku před kuchařem .
kuchař běží před mužem .
rychlá malá kočka čeká za hladovou malou kočkou .
rychlý chlapec sedí před tlustým hubeným chlapcem .
chlapci hledají zdravé tlusté chlapce .
rychlá kočka čeká za dívkou .
hubená kočka krmí tlustou kočku před veselou kočkou .
veselá dívka volá psa .
žena čeká za hladovou kočkou .
hladový chlapec sedí před veselou hladovou dívkou .
veselá mladá kočka stojí před mladou rychlou ženou .
hubený pes pozoruje mladého muže .
dívky běží před hubenou kočkou .
muž pozoruje unavené kočky .
mladá malá liška sedí před mladým kuchařem .
veselá koza hledá unavené tlusté krávy za veselým malým psem .
kočka hledá mladého muže .
veselá žena krmí tlusté psy .
veselá kočka běží za rychlou malou kočkou .
mladý chlapec krmí zdravé vojáky .
muž běží za malou krávou .
zdraví doktoři krmí unavené kuchaře .
hladová dívka krmí zdravé psy .
kuchař pozoruje veselého psa .
unavený kuchař pozoruje rychlého hubeného vojáka .
rychlý kuchař volá mladého medvěda před mladým hladovým psem .
mladý unavený kuchař krmí hladového kuchaře za tlustým rychlým mužem .
unavený malý kuchař čeká před unaveným chlapcem .
hubený muž volá zdravého muže .
liška stojí za zdravým mladým psem .
muž pozoruje mladé tlusté kuchaře za hubeným mužem .
mladá veselá kočka krmí hubené dívky před psem .
unavený chlapec vidí zdravého chlapce .
kuchaři sedí před unavenou dívkou .
dívka sedí za mladým psem .
chlapec volá hubeného muže .
žena sedí před zdravým kuchařem .
mladý chlapec vidí malé dívky .
hladoví psi volají hubeného kuchaře .
hubená žena vidí chlapce .
muž volá malé mladé psy před unavenou opicí .
rychlí kuchaři stojí před hladovým kuchařem .
malí psi vidí kočky .
mladá veselá dívka pozoruje veselou ženu .
zdravá malá žena volá malého psa .
pes pozoruje kočku .
hladový kuchař krmí unaveného chlapce .
žena krmí hladového rychlého psa .
mladé tlusté ženy hledají hladového psa .
veselý pes vidí rychlého muže .
dívky hledají tlustou kočku před veselou hladovou kočkou .
hubený pes sedí před hladovým chlapcem .
mladý zdravý kuchař vidí hladového hubeného kuchaře .
dívka vidí malého hubeného psa .
rychlá hladová sestra volá zdravého psa .
unavený chlapec stojí před unaveným kuchařem .
zdravý rychlý kuchař vidí rychlé psy .
chlapec čeká před malým kuchařem .
