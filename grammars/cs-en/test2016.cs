unavený zdravý pes pozoruje rychlou sestru .
unavená opice sedí za malým kuchařem .
hubení chlapci hledají tlustou sestru .
veselý kuchař čeká za malým vojákem .
tlustý mladý muž sedí za veselým psem .
malá dívka sedí za hubenou kočkou .
veselý student volá rychlého studenta .
malá dívka volá malé tlusté kozy .
unavení doktoři hledají hubeného psa za malou krávou .
mladá hladová liška stojí před hladovým rychlým chlapcem .
hubená koza krmí malého doktora .
hladový tlustý kuchař sedí za liškou .
hladová dívka volá rychlé tlusté chlapce za rychlým mladým medvědem .
veselý muž hledá muže před hladovým vojákem .
unavený kuchař hledá dívky .
veselá unavená žena sedí za rychlou kočkou .
hubení medvědi volají muže .
kočka sedí před rychlou kočkou .
muž volá tlustého hubeného doktora .
žena krmí mladou hladovou ženu .
zdravý voják běží před malou rychlou krávou .
malá unavená sestra hledá unavené kozy .
mladá dívka vidí unavené ženy před kočkou .
dívka krmí tlustou dívku .
veselý mladý pes stojí za mladým studentem .
hubený mladý muž stojí před unaveným malým vojákem .
mladá kočka vidí hubeného medvěda .
rychlá koza krmí tlusté lišky .
malý hladový muž pozoruje mladého doktora .
veselí koně vidí dívky .
